// The JSON functors read a missing field as "" or -1, which hides the commonest cause of a rule that misses.
import { follow, member, root } from "../../stdlib/json/lookup.ts";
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
