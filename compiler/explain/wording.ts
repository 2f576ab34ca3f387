// Values, rows, actions and messages as text.
import type { Span } from "../../grammar/tree.ts";
import type { ActionValue, Value } from "../../runtime/evaluator/value.ts";
import type { ToolCall } from "../../runtime/message.ts";
import type { Field, Relation, Type, Variable } from "../core/program.ts";
import { type Message, toolArgs } from "../interpreter/check-facts.ts";
import type { Cell } from "../interpreter/values.ts";
import type { Binding } from "./explanation.ts";

const stringsAndComments = /("(?:[^"\\]|\\.)*")|(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)+/g;

/** The text of a span on one line, without comments. */
export function quote({ file, start, end }: Pick<Span, "file" | "start" | "end">): string {
  return file.text
    .slice(start, end)
    .replace(stringsAndComments, (_, string: string | undefined) => string ?? " ")
    .trim();
}

/** The offset of a rule's `:-`, or for a fact of its full stop. */
export function neckOf({ file, start, end }: Span): number {
  const blanked = file.text.slice(start, end).replace(stringsAndComments, (text) => " ".repeat(text.length));
  return start + blanked.search(/:-|\.?$/);
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Cs}$/u, "")}…`;
}

function showAll(cells: readonly Cell[], fields: readonly Field[], absent: string): string {
  return fields.map(({ type }, at) => showValue(cells[at], type, absent)).join(", ");
}

export function showValue(cell: Cell, type: Type, absent = "?"): string {
  if (cell === undefined) return absent;
  if (cell === null) return "nil";
  if (typeof type === "string") return typeof cell === "string" ? JSON.stringify(cell) : String(cell);
  const parts = cell as readonly Value[];
  if (type.kind === "record") return `[${showAll(parts, type.fields, absent)}]`;
  const fields = type.branches.find(({ name }) => name === parts[0])?.fields ?? [];
  return `$${parts[0]}(${showAll(parts.slice(1), fields, absent)})`;
}

export function showRow(relation: Relation, cells: readonly Cell[], absent = "?"): string {
  return `${relation.name}(${showAll(cells, relation.columns, absent)})`;
}

/** The start of a value or a row. JSON in a string goes in single quotes, to spare a backslash at every key. */
export function brief(text: string, length: number): string {
  const unescaped = text
    .slice(0, 2 * length + 2)
    .replace(/"((?:[^"\\]|\\.)*)"?/gs, (literal, inner: string) =>
      /^[[{].*\\"/s.test(inner) && !inner.includes("'")
        ? `'${inner.replace(/\\./gs, (escaped) => (escaped === '\\"' ? '"' : escaped))}'`
        : literal,
    );
  return shorten(unescaped, length);
}

/** A value or a row inside a sentence. */
export function code(text: string): string {
  return `\`${brief(text, 160)}\``;
}

export function showBindings(variables: readonly Variable[], values: ReadonlyMap<Variable, Cell>): Binding[] {
  return variables.map((variable) => ({
    name: variable.name,
    value: showValue(values.get(variable), variable.type),
  }));
}

export function showAction(action: ActionValue | undefined): string {
  if (!action) return "a malformed action";
  if (action[0] === "SendAttempt") return shorten(`send ${JSON.stringify(action[1][0])}`, 200);
  return shorten(action[0] === "CallTool" ? `${action[1]} ${action[2]}` : `request ${action[1]}`, 200);
}

export function showMessage({ toolCalls = [], resultOf, failureOf, startOf, text }: Message): string {
  const about = (lead: string, call: ToolCall | undefined): string[] =>
    call ? [shorten(`${lead} ${call.tool} ${toolArgs(call.args)}`, 100)] : [];
  return [
    ...toolCalls.flatMap((call) => about("calls", call)),
    ...about("result of", resultOf),
    ...about("failure of", failureOf),
    ...about("start of", startOf),
    ...(text ? [brief(JSON.stringify(text.slice(0, 300)), 100)] : []),
  ].join("; ");
}
