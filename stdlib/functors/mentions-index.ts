// The keys under which generated code files a text for `@mentions`.
// INVARIANT: if a text mentions a value, exactly one of the value's keys is among the text's.
import { tokensOf } from "../text/mentions.ts";

/** Every text has this key. */
const anyText = -1;
/** The one key of a text with too many words to file. Every look-up tests those texts. */
const hugeText = -2;
const mostWords = 50_000;

/** Stands for a value that a failure left unknown, which any text might mention. */
export const unknownValue = "\0";

function isWord(token: string): boolean {
  return token.length > 1 || /[\p{L}\p{N}]/u.test(token);
}

/** FNV-1a, cut to a small integer, which takes no memory of its own. */
function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash >>> 2;
}

/** A guess: long words are rare, and those with digits or punctuation rarer. */
function rarityOf(word: string): number {
  return word.length + (/[^a-z]/.test(word) ? 16 : 0);
}

export function keysOfText(text: string): number[] {
  const keys = new Set([anyText]);
  for (const token of tokensOf(text)) {
    if (isWord(token) && keys.add(hashOf(token)).size > mostWords) return [anyText, hugeText];
  }
  return [...keys];
}

export function keysOfValue(value: string): number[] {
  // No text mentions it, but a text that a failure left unknown must still meet it.
  if (value === "") return [hugeText];
  const words = tokensOf(value).filter(isWord);
  if (words.length === 0) return [anyText];
  return [hashOf(words.reduce((best, word) => (rarityOf(word) > rarityOf(best) ? word : best))), hugeText];
}
