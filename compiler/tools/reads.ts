import { parsePath } from "../../stdlib/json/lookup.ts";
import type { Apply } from "../core/program.ts";
import { textOf } from "./calls.ts";

export type JsonType = "string" | "number" | "array" | "object";

/** A key, or an index into an array. */
export type Step = string | number;

/** What a JSON functor looks for in its first argument. */
export interface FieldRead {
  readonly functor: string;
  readonly steps: readonly Step[];
  /** Absent if any value will do. */
  readonly type: JsonType | undefined;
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

/** A read is followed as far as its keys and paths are constants. */
export function fieldReadBy({ callee, args }: Apply): FieldRead | undefined {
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
