import {
  type Document,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  type Range,
  visit,
  type YAMLError,
} from "yaml";
import { causeOf, InputError } from "../../../frame/errors.ts";
import type { SessionEvent } from "../../../runtime/index.ts";
import type { SessionFile } from "../file.ts";
import { expand } from "./expand.ts";
import { Fault, type Path } from "./fault.ts";
import { Openings } from "./openings.ts";
import { validate } from "./validate.ts";

type Fail = (message: string, offset: number | undefined) => never;

/** Each document is a session, or an opening that sessions share. */
export function parseYaml(written: string, file: string): SessionFile {
  const text = written.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const fail: Fail = (message, offset = 0) => {
    const { line, col } = lineCounter.linePos(offset);
    throw new InputError(message, { file, line, column: col });
  };
  const events: SessionEvent[] = [];
  const lines: number[] = [];
  const lastLines: number[] = [];

  const documents: Document[] = parseAllDocuments(text, { lineCounter, prettyErrors: false, merge: true });
  const rangeOf = ([number, ...path]: Path): Range => rangeAt(documents[Number(number)], path);
  const attempt = <Result>(number: number, base: Path, work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      return fail(causeOf(error), rangeOf(error instanceof Fault ? [...base, ...error.path] : [number])[0]);
    }
  };
  const openings = new Openings();

  for (const [number, document] of documents.entries()) {
    const [error] = [...document.errors, ...document.warnings];
    if (error) fail(`not valid YAML: ${describe(error, text)}`, error.pos[0]);
    settleValues(document, fail);
    const value: unknown = attempt(number, [], () => document.toJS({ maxAliasCount: 10_000 }));
    if (value === null) continue;
    const written = attempt(number, [number], () => validate(value));
    const placed = attempt(number, [], () => expand(openings.add({ number, written })));
    for (const { event, path } of "session" in written ? placed : []) {
      const [start, end] = rangeOf(path);
      events.push(event);
      lines.push(lineCounter.linePos(start).line);
      lastLines.push(lineCounter.linePos(end - 1).line);
    }
  }
  attempt(0, [], () => openings.requireUsed());
  return { file, events, lines, lastLines };
}

/** The parser's message, unless the cause is a common slip that it does not name. */
function describe({ code, message, pos: [start] }: YAMLError, text: string): string {
  const [line = ""] = text.slice(text.lastIndexOf("\n", start) + 1).split("\n", 1);
  if (line.startsWith("```")) return "remove the Markdown fence around it";
  if (line.includes("\u00A0")) return "this line has a no-break space where YAML needs a plain one";
  if (code === "BLOCK_AS_IMPLICIT_KEY")
    return "put text that holds `: ` in quotes, and indent a step's keys alike";
  if (code === "DUPLICATE_KEY" && /^(session|opening|steps):/.test(line))
    return `${message}; put \`---\` on a line between sessions`;
  return message;
}

/** Under any other key, a number stands for its text. `metadata` is JSON on a message, and facts elsewhere. */
function holdsJson(node: unknown, owner: unknown): boolean {
  const key = isPair(node) ? String(node.key) : "";
  if (key === "metadata") return isMap(owner) && owner.items.length > 1 && !owner.has("steps");
  return ["args", "result", "failure", "keepLast"].includes(key);
}

/** Indented too far or inside the wrong brace, `expect: deny` would leave its step expecting `allow`. */
function isStrayVerdict(value: unknown, ancestors: readonly unknown[]): boolean {
  const step = ancestors.find((node, depth) => holdsJson(ancestors[depth + 1], node));
  return isMap(step) && !step.has("expect") && isScalar(value) && ["ask", "deny"].includes(String(value));
}

/** Makes sure that no value is read as something other than what was typed. */
function settleValues(document: Document, fail: Fail): void {
  // `alias.resolve` would walk the whole document for each alias.
  const anchored = new Map<string | undefined, Node>();
  visit(document, {
    Collection(_, collection): void {
      anchored.set(collection.anchor, collection);
    },
    Alias(_, alias, ancestors): void {
      const target = anchored.get(alias.source);
      if (target === undefined)
        fail(
          `no anchor \`&${alias.source}\` is above in this session; sessions share steps with \`after\``,
          alias.range?.[0],
        );
      if (ancestors.includes(target)) fail(`\`*${alias.source}\` is inside its own anchor`, alias.range?.[0]);
    },
    // `{ text: Hello, world }` and `{ to:ada }` are both valid YAML, with a key that nobody meant.
    Pair(_, { key, value }, ancestors): void {
      if (!isScalar(key) || key.type !== "PLAIN") return;
      if (key.value === "expect" && isStrayVerdict(value, ancestors)) {
        fail(
          'this `expect` is part of the call\'s data; move it out to the step, or write "expect" in quotes',
          key.range?.[0],
        );
      }
      if (/^\s|\s$|[:-]\u00A0/.test(String(key))) {
        fail("this key has a no-break space where YAML needs a plain one", key.range?.[0]);
      }
      if (value !== null) return;
      const mend = String(key).includes(":")
        ? "put a space after its `:`"
        : "put text that holds a comma in quotes";
      fail(`\`${key}\` would be read as a key with no value; ${mend}`, key.range?.[0]);
    },
    Scalar(_, scalar, ancestors): void {
      anchored.set(scalar.anchor, scalar);
      const { value, source = "", range } = scalar;
      if (scalar.type === "PLAIN" && /^[“‘]/.test(source)) {
        fail(`a curly quote does not quote text in YAML; use a straight \`"\``, range?.[0]);
      }
      if (typeof value !== "number") return;
      if (!ancestors.some((node, depth) => holdsJson(node, ancestors[depth - 1]))) scalar.value = source;
      else if (!(Math.abs(value) <= Number.MAX_SAFE_INTEGER) || /^[-+]?0[\dxo]/.test(source)) {
        fail(
          `\`${source}\` would be read as the number ${value}; put it in quotes if it is text`,
          range?.[0],
        );
      }
    },
  });
}

/** Where `path` is written: a key's own place, or else the nearest thing around it. */
function rangeAt(document: Document | undefined, path: Path): Range {
  let node: unknown = document?.contents;
  let marked: Node | null | undefined = document?.contents;
  for (const part of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key) === part)
      : undefined;
    node = isSeq(node) ? node.items[Number(part)] : pair?.value;
    const mark = pair?.key ?? node;
    if (!isNode(mark)) break;
    marked = mark;
  }
  return marked?.range ?? [0, 1, 1];
}
