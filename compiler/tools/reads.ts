import { parsePath } from "../../stdlib/json/lookup.ts";
import { takesSteps } from "../../stdlib/operators/fields.ts";
import type { Apply, Term } from "../core/program.ts";
import { textOf } from "./calls.ts";

export type JsonType = "string" | "number" | "array" | "object";

/** A key, or an index into an array. */
export type Step = string | number;

/** What a field or a JSON functor looks for in JSON text. */
export interface FieldRead {
  /** Absent for a field, which converts what it can and takes any value for a list of one. */
  readonly functor?: string;
  readonly steps: readonly Step[];
  /** Absent if any value will do. */
  readonly type: JsonType | undefined;
  /** The text that the rule tests it against. */
  readonly value?: string | undefined;
}

type Parameter = "key" | "path" | "index";

const readers: ReadonlyMap<string, readonly [JsonType | undefined, ...Parameter[]]> = new Map([
  ["json_get_str", ["string", "key"]],
  ["json_get_int", ["number", "key"]],
  ["json_has_field", [undefined, "key"]],
  ["json_get_str_path", ["string", "path"]],
  ["json_get_int_path", ["number", "path"]],
  ["json_get_float", ["number", "path"]],
  ["json_get_decimal", ["number", "path"]],
  ["json_array_len", ["array", "path"]],
  ["json_array_get_str", ["string", "path", "index"]],
  ["json_array_get_field_str", ["string", "path", "index", "key"]],
  ["json_object_has_key", [undefined, "path", "key"]],
  ["json_object_field_int", ["number", "path", "key", "path"]],
]);

const fieldTypes: Readonly<Record<string, JsonType>> = {
  field_text: "string",
  field_float: "number",
  field_number: "number",
  field_unsigned: "number",
};

function readOfField(operation: string, terms: readonly Term[]): FieldRead {
  const steps = terms.map((term) => (term.type === "symbol" ? textOf(term) : 0));
  const unknown = steps.indexOf(undefined);
  if (unknown >= 0) return { steps: steps.slice(0, unknown) as Step[], type: undefined };
  return { steps: steps as Step[], type: fieldTypes[operation] };
}

/** A read is followed as far as its keys and paths are constants. */
export function fieldReadBy({ callee, args }: Apply): FieldRead | undefined {
  if (callee.kind === "builtin" && takesSteps(callee.operation))
    return readOfField(callee.operation.name, args.slice(1));
  const functor = callee.kind === "builtin" ? callee.operation.name : "";
  const reader = readers.get(functor);
  if (reader === undefined) return undefined;
  const [type, ...parameters] = reader;
  const steps: Step[] = [];
  for (const [place, parameter] of parameters.entries()) {
    const text = textOf(args[place + 1]);
    if (parameter === "index") steps.push(0);
    else if (text === undefined) return { functor, steps, type: undefined };
    else steps.push(...((parameter === "path" && parsePath(text)) || [text]));
  }
  return { functor, steps, type };
}

export function formatSteps(steps: readonly Step[]): string {
  return steps
    .map((step, place) => (typeof step === "number" ? "[]" : place === 0 ? step : `.${step}`))
    .join("");
}
