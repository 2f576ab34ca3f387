import { createHash } from "node:crypto";
import { isObject } from "./json.ts";

/** Equal for equal JSON values, whatever the order of their keys. */
export function digestOf(value: unknown): string {
  const text = JSON.stringify(value, (_, part: unknown) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
