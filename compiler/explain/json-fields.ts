// Says why a field or a JSON functor found nothing, which is the commonest cause of a rule that misses.
import { notJson, type Step, spell, valueAt } from "../../stdlib/json/fields.ts";
import { follow, member, root } from "../../stdlib/json/lookup.ts";
import { takesSteps } from "../../stdlib/operators/fields.ts";
import type { Apply } from "../core/program.ts";
import type { Cell } from "../interpreter/values.ts";
import { code, showValue } from "./wording.ts";

const mostKeys = 8;

/** The key or path, where the call reads a JSON field that the rule names. */
export function jsonField({ callee, args: [, key] }: Apply): string | undefined {
  const reads = callee.kind === "builtin" && callee.operation.name.startsWith("json_get_");
  return reads && key?.kind === "constant" ? String(key.value) : undefined;
}

function keysIn(document: unknown): string {
  if (typeof document !== "object" || document === null) return " (the text is not a JSON object)";
  const keys = Object.keys(document);
  if (keys.length === 0) return "";
  return ` (there is ${keys.slice(0, mostKeys).map(code).join(", ")}${keys.length > mostKeys ? " and more" : ""})`;
}

/** Words a call whose result stands in for a field that is missing or of another type. */
export function describeUnread(call: Apply, [json]: readonly Cell[], result: Cell): string | undefined {
  const field = jsonField(call);
  if (field === undefined || call.callee.kind !== "builtin" || typeof json !== "string") return undefined;
  const document = root(json);
  const takesKey = /_(str|int)$/.test(call.callee.operation.name);
  const found = takesKey ? member(document, field) : follow(document, field);
  if (result === undefined || typeof found === typeof result) return undefined;
  const read = code(showValue(result, call.result.type));
  if (found === undefined) return `was missing${keysIn(document)}, which reads as ${read}`;
  const kind = typeof result === "string" ? "a string" : "a number";
  return `was ${code(JSON.stringify(found))}, not ${kind}, which reads as ${read}`;
}

export function readsField({ callee }: Apply): boolean {
  return callee.kind === "builtin" && takesSteps(callee.operation);
}

/** `cells` are the text and the steps. Undefined if they are not all known. */
export function describeField(cells: readonly Cell[], result: Cell): string | undefined {
  if (cells.includes(undefined)) return undefined;
  const [json, ...steps] = cells as [string, ...Step[]];
  const found = valueAt(json, steps);
  const name = code(spell(steps));
  if (found === notJson) return `${name} is read from text that is not JSON: ${code(JSON.stringify(json))}`;
  if (found !== undefined)
    return `${name} was ${code(JSON.stringify(found))}${result === undefined ? ", which is not such a number" : ""}`;
  const depth = steps.findLastIndex((_, at) => valueAt(json, steps.slice(0, at)) !== undefined);
  const owner = valueAt(json, steps.slice(0, Math.max(0, depth)));
  return `${name} was missing${Array.isArray(owner) ? ` (there is a list of ${owner.length})` : typeof owner === "object" ? keysIn(owner) : ""}`;
}
