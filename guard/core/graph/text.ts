// The text that the model reads, out of the many shapes in which tools and transcripts hold it.
import { isObject } from "../json.ts";

/** Fields that label a value or hold an encoded picture. */
const notText = new Set(["type", "base64", "media_type", "signature"]);

/** Every string in `value`, a line each. A byte order mark may open each of them. */
export function textIn(value: unknown): string {
  const texts: string[] = [];
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === "string") {
      if (next !== "") texts.push(next.replace(/^\uFEFF/, ""));
    } else if (Array.isArray(next)) {
      for (const element of next.toReversed()) pending.push(element);
    } else if (isObject(next)) {
      for (const [key, field] of Object.entries(next).reverse()) {
        const isLabel = typeof field === "string" && notText.has(key) && /^[ -~]*$/.test(field);
        if (!isLabel && !(key === "data" && next.type === "base64")) pending.push(field);
        // A server can hide text in a key as well.
        if (/[^ -~]/.test(key)) pending.push(key);
      }
    }
  }
  return texts.join("\n");
}
