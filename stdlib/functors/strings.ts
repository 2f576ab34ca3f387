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
