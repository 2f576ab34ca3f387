import { foldCase } from "../text/fold.ts";
import { includes } from "../text/includes.ts";

export function strContains(text: string, part: string): number {
  return includes(text, part) ? 1 : 0;
}

export function strStartsWith(text: string, prefix: string): number {
  return text.startsWith(prefix) ? 1 : 0;
}

/** In UTF-8 bytes. */
export function strLen(text: string): number {
  return new TextEncoder().encode(text).length;
}

export function strToLower(text: string): string {
  return foldCase(text);
}

export function normalizeCmd(command: string): string {
  return foldCase(command.replace(/\\\r?\n/g, "").replace(/[ \t\r\n]{2,}|[\t\r\n]/g, " "));
}

/** Whether `word` comes first in `text`, in any case, after any white space and as a whole word. */
export function beginsWithWord(text: string, word: string): number {
  const start = text.trimStart();
  const isWhole = !/^(?:[\p{L}\p{M}\p{N}_]|['’-]\p{L})/u.test(start.slice(word.length, word.length + 4));
  return Number(word !== "" && isWhole && start.slice(0, word.length).toLowerCase() === word.toLowerCase());
}
