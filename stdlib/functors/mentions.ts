import { TextCache } from "../text/cache.ts";
import { includes } from "../text/includes.ts";
import { tokensOf } from "../text/mentions.ts";

/** Tokens hold no capital, so no text can imitate one that stands between them. */
const delimited = new TextCache((text) => `A${tokensOf(text).join("A")}A`, {
  entries: 1024,
  characters: 4_000_000,
});

/** Whether `value` is in `text`, in any ASCII case, and not within a longer word, number, address, host or link. */
export function mentions(text: string, value: string): number {
  return Number(
    value !== "" && value.length <= text.length && includes(delimited.get(text), delimited.get(value)),
  );
}
