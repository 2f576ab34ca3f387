// The text of an annotation, with the values of the rule's variables in place of `{x}`.
import { type Placeholder, type PlaceholderStep, templateOf } from "../../grammar/placeholders.ts";
import type { Term, Variable } from "../core/program.ts";
import type { BodyBuilder } from "./body.ts";
import { applyField, number, symbol, temporary } from "./fields.ts";

/** The rule's variables, by name. */
export type InScope = ReadonlyMap<string, Variable>;

function stepTerm(step: PlaceholderStep, scope: InScope): Term | undefined {
  if (typeof step !== "object") return typeof step === "string" ? symbol(step) : number(step);
  const variable = scope.get(step.variable);
  return typeof variable?.type === "string" && variable.type !== "float" ? variable : undefined;
}

/** A function that adds the literals for the value, or nothing if the placeholder is mere text. */
function readerOf(
  value: Term | undefined,
  steps: readonly PlaceholderStep[],
  scope: InScope,
  into: BodyBuilder,
): (() => Term) | undefined {
  if (!value) return undefined;
  const { type } = value;
  if (typeof type === "object") {
    if (type.kind !== "record") return undefined;
    const index = type.fields.findIndex(({ name }) => name === steps[0]);
    const field = type.fields[index];
    const part = field && temporary(field.name, field.type, into);
    const rest = readerOf(part, steps.slice(1), scope, into);
    if (!part || !rest) return undefined;
    return () => {
      into.apply(part, { kind: "field", record: type, index }, [value]);
      return rest();
    };
  }
  const terms = steps.flatMap((step) => stepTerm(step, scope) ?? []);
  if (terms.length < steps.length || (type !== "symbol" && steps.length > 0)) return undefined;
  return () => {
    const text = temporary("shown", "symbol", into);
    if (type !== "symbol") into.operate("to_string", text, [value]);
    else applyField(steps.length > 0 ? "fieldShown" : "shown", text, [value, ...terms], into);
    return text;
  };
}

export function lowerMessage(text: string, scope: InScope, into: BodyBuilder): Term {
  const termOf = ({ text, variable, steps }: Placeholder): Term =>
    readerOf(scope.get(variable), steps, scope, into)?.() ?? symbol(text);
  const parts = templateOf(text).map((part) => (typeof part === "string" ? symbol(part) : termOf(part)));
  if (parts.every(({ kind }) => kind === "constant")) return symbol(text);
  const message = temporary("message", "symbol", into);
  into.operate("cat", message, parts);
  return message;
}
