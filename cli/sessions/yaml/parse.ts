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
} from "yaml";
import type { SessionEvent } from "../../../runtime/index.ts";
import { causeOf, InputError } from "../../errors.ts";
import type { SessionFile } from "../file.ts";
import { expand } from "./expand.ts";
import { Fault, type Path } from "./fault.ts";
import { validate } from "./validate.ts";

type Fail = (message: string, offset: number | undefined) => never;

/** Each document is a session. */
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

  for (const document of parseAllDocuments(text, { lineCounter, prettyErrors: false, merge: true })) {
    const [error] = [...document.errors, ...document.warnings];
    if (error?.code === "BLOCK_AS_IMPLICIT_KEY") {
      fail(
        "not valid YAML: put text that holds `: ` in quotes, and indent a step's keys alike",
        error.pos[0],
      );
    }
    if (error?.code === "DUPLICATE_KEY" && text.startsWith("session:", error.pos[0])) {
      fail(`not valid YAML: ${error.message}; put \`---\` on a line between sessions`, error.pos[0]);
    }
    if (error) fail(`not valid YAML: ${error.message}`, error.pos[0]);
    settleValues(document, fail);
    try {
      const value: unknown = document.toJS({ maxAliasCount: 10_000 });
      if (value === null) continue;
      for (const { event, path } of expand(validate(value))) {
        const [start, end] = rangeAt(document, path);
        events.push(event);
        lines.push(lineCounter.linePos(start).line);
        lastLines.push(lineCounter.linePos(end - 1).line);
      }
    } catch (error) {
      fail(causeOf(error), rangeAt(document, error instanceof Fault ? error.path : [])[0]);
    }
  }
  return { file, events, lines, lastLines };
}

/** Under any other key, a number stands for its text. `metadata` is JSON on a message, and facts elsewhere. */
function holdsJson(node: unknown, owner: unknown): boolean {
  const key = isPair(node) ? String(node.key) : "";
  if (key === "metadata") return isMap(owner) && owner.items.length > 1 && !owner.has("steps");
  return ["args", "result", "failure", "keepLast"].includes(key);
}

/** Makes sure that no value is read as something other than what was typed. */
function settleValues(document: Document, fail: Fail): void {
  visit(document, {
    Alias(_, alias, ancestors): void {
      const target = alias.resolve(document);
      if (target === undefined)
        fail(`no anchor \`&${alias.source}\` is above in this session`, alias.range?.[0]);
      if (ancestors.includes(target)) fail(`\`*${alias.source}\` is inside its own anchor`, alias.range?.[0]);
    },
    Scalar(_, scalar, ancestors): void {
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
function rangeAt(document: Document, path: Path): Range {
  let node: unknown = document.contents;
  let marked: Node | null = document.contents;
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
