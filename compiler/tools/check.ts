// Compares the tool names and argument fields in a policy with the tools that an agent has.
import type { Span } from "../../grammar/tree.ts";
import { literalsIn, operationOf } from "../core/literals.ts";
import type { Apply, Literal, Program, Term } from "../core/program.ts";
import {
  argumentMistyped,
  argumentUnknown,
  argumentValueUnknown,
  toolUnknown,
} from "../diagnostics/catalogue/tools.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { nearest } from "../diagnostics/nearest.ts";
import { CallFinder, textOf } from "./calls.ts";
import type { Written } from "./constants.ts";
import { libraryFactsOf } from "./library.ts";
import { type FieldRead, fieldReadBy, formatSteps } from "./reads.ts";
import { follow } from "./schema.ts";

export interface Tool {
  readonly name: string;
  readonly inputSchema: Readonly<Record<string, unknown>>;
}

interface ArgumentRead extends FieldRead {
  readonly span: Span;
  /** The tools whose arguments it may read. Absent for any. */
  readonly names: readonly string[] | undefined;
}

export function checkAgainstTools(program: Program, tools: readonly Tool[]): Diagnostic[] {
  const finder = new CallFinder(program);
  const names = new Map<string, Written>();
  // One condition is in several core rules if its rule has alternatives, and reads the tools of them all.
  const reads = new Map<string, ArgumentRead>();
  for (const rule of program.rules) {
    const { calls, toolNames } = finder.callsIn(rule);
    for (const written of toolNames) names.set(keyOf(written.span, written.text), written);
    const literals = literalsIn(rule.body);
    for (const literal of literals) {
      if (literal.kind !== "apply") continue;
      const { json, read } = wholeRead(literal, literals) ?? {};
      const call = calls.find(({ roles }) => json?.kind === "variable" && roles.get(json) === "args");
      if (call === undefined || read === undefined) continue;
      const value = read.type === "string" ? comparedText(literal.result, literals) : undefined;
      const key = keyOf(literal.span, [read, value]);
      const earlier = reads.has(key) ? reads.get(key)?.names : [];
      reads.set(key, {
        ...read,
        value,
        span: literal.span,
        names: earlier && call.names && [...earlier, ...call.names],
      });
    }
  }
  for (const { tool, argument } of libraryFactsOf(program, tools)) {
    names.set(keyOf(tool.span, tool.text), tool);
    if (argument)
      reads.set(keyOf(tool.span, [tool.text, argument]), {
        ...argument,
        span: tool.span,
        names: [tool.text],
      });
  }

  const known = tools.map(({ name }) => name);
  return [
    ...[...names.values()]
      .filter(({ text }) => !known.includes(text))
      .map(({ text, span }) =>
        toolUnknown.at(narrowed(span, text), { name: text, nearest: nearest(text, known) }),
      ),
    // `args.items[_].price` reads the list's length too, and a slip in it is one fault.
    ...new Map(
      [...reads.values()]
        .flatMap((read) => checkRead(read, tools) ?? [])
        .map((found) => [[found.file, found.line, found.column, found.message].join(), found]),
    ).values(),
  ]
    .filter(({ file }) => !file.startsWith("sasy/"))
    .sort(
      (left, right) =>
        left.file.localeCompare(right.file) || left.line - right.line || left.column - right.column,
    );
}

/** Puts `item = args.items[_], item.price` together into one read of `args`. */
function wholeRead(
  literal: Apply,
  literals: readonly Literal[],
): { json: Term | undefined; read: FieldRead } | undefined {
  const [json] = literal.args;
  const read = fieldReadBy(literal);
  if (!read) return undefined;
  const applications = literals.filter(
    (other): other is Apply => other.kind === "apply" && other !== literal,
  );
  const isField = (other: Apply): boolean => operationOf(other) === "field_text";
  // A field that is read on into, or made canonical, is not taken for a plain text.
  const isWhole =
    isField(literal) && applications.some((other) => other.args[0] === literal.result && readsJson(other));
  const source = applications.find((other) => other.result === json && isField(other));
  const before = source && wholeRead(source, applications);
  const type = isWhole ? undefined : read.type;
  if (!before || fieldReadBy(source)?.type === undefined) return { json, read: { ...read, type } };
  return { json: before.json, read: { ...read, type, steps: [...before.read.steps, ...read.steps] } };
}

/** The constant that the term is tested against, with `=` or `!=`. */
function comparedText(term: Term, literals: readonly Literal[]): string | undefined {
  const sides = literals.flatMap((literal) =>
    literal.kind === "compare" &&
    ["=", "!="].includes(literal.operator) &&
    [literal.left, literal.right].includes(term)
      ? [literal.left, literal.right]
      : [],
  );
  return [term, ...sides].map(textOf).find((text) => text !== undefined);
}

function readsJson(literal: Apply): boolean {
  return fieldReadBy(literal) !== undefined || operationOf(literal) === "json_canonical";
}

function keyOf({ file, start }: Span, detail: unknown): string {
  return JSON.stringify([file.path, start, detail]);
}

/** The string `text` within a condition, if it is on the condition's first line. */
function narrowed(span: Span, text: string): Span {
  const [firstLine = ""] = span.file.text.slice(span.start, span.end).split(/[\r\n]/, 1);
  const offset = firstLine.indexOf(`"${text}"`);
  if (offset < 0) return span;
  const start = span.start + offset;
  return { ...span, start, end: start + text.length + 2, column: span.column + offset };
}

function checkRead(read: ArgumentRead, tools: readonly Tool[]): Diagnostic | undefined {
  const { names, steps, functor } = read;
  const findings = tools
    .filter(({ name }) => names?.includes(name) ?? true)
    .map(({ name, inputSchema }) => ({ tool: name, ...follow(inputSchema, read) }));
  const fits = findings.some(({ kind }) => kind === "fits");
  const span = narrowed(read.span, formatSteps(steps));

  // A tool that the rule names escapes it through a mistyped field, however well the others fit.
  const mistyped = findings.find((finding) => finding.kind === "mistyped");
  if (mistyped !== undefined && (names !== undefined || !fits)) {
    return argumentMistyped.at(span, {
      ...mistyped,
      name: formatSteps(steps.slice(0, mistyped.depth)),
      functor,
    });
  }
  const unlisted = findings.filter((finding) => finding.kind === "unlisted");
  if (unlisted[0] && !fits)
    return argumentValueUnknown.at(span, {
      ...unlisted[0],
      name: formatSteps(steps),
      value: read.value ?? "",
    });
  const absent = findings.filter((finding) => finding.kind === "absent");
  if (fits || absent.length === 0) return undefined;
  const deepest = Math.max(...absent.map(({ depth }) => depth));
  const fields = absent.flatMap(({ depth, fields }) => (depth === deepest ? fields : []));
  return argumentUnknown.at(span, {
    name: formatSteps(steps.slice(0, deepest + 1)),
    nearest: nearest(String(steps[deepest]), fields),
    fields: [...new Set(fields)],
    tools: names && findings.map(({ tool }) => tool),
  });
}
