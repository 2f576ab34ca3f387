import { foldCase } from "../text/fold.ts";
import { includes } from "../text/includes.ts";
import { tokensOf } from "../text/mentions.ts";

/** Tokens hold no capital, so no text can imitate one that stands between them. */
function delimited(text: string): string {
  return `A${tokensOf(text).join("A")}A`;
}

/** Past these, searching place by place could take the product of the two lengths. */
const mostPlaces = 16;
const longestSought = 200;

/** No token holds a space, so the words around each place where the value occurs decide the matter. */
function isAmongTokens(text: string, value: string): boolean {
  if (value.length > longestSought)
    return includes(text, value) && includes(delimited(text), delimited(value));
  let at = text.indexOf(value);
  if (at < 0) return false;
  const sought = delimited(value);
  for (let tried = 0; at >= 0; at = text.indexOf(value, at + 1)) {
    const start = text.lastIndexOf(" ", at) + (text[at] === " " ? 0 : 1);
    const space = text.indexOf(" ", at + value.length);
    const isLastTry = space < 0 || ++tried > mostPlaces;
    if (includes(delimited(text.slice(start, isLastTry ? undefined : space)), sought)) return true;
    if (isLastTry) break;
  }
  return false;
}

/** 1 if `value` is in `text`, in any ASCII case, and not within a longer word, number, address, host or link. */
export function mentions(text: string, value: string): number {
  return Number(value !== "" && isAmongTokens(foldCase(text), foldCase(value)));
}
