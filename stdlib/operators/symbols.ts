import { includes } from "../text/includes.ts";

const surrogate = /[\ud800-\udfff]/;

function widthAt(text: string, offset: number): number {
  return (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
}

/** The offset `count` code points after `from`, or the end of the text. */
function advance(text: string, from: number, count: number): number {
  let offset = from;
  for (let left = count; left > 0 && offset < text.length; left--) offset += widthAt(text, offset);
  return offset;
}

/** Negative, zero or positive, by code point. `<` compares UTF-16 units, which puts U+FFFF after U+10000. */
export function compareSymbols(a: string, b: string): number {
  if (a === b) return 0;
  for (let offset = 0; ; offset++) {
    const difference = (a.codePointAt(offset) ?? -1) - (b.codePointAt(offset) ?? -1);
    if (difference !== 0) return difference;
  }
}

export function minSymbol(...values: string[]): string {
  return values.reduce((least, value) => (compareSymbols(value, least) < 0 ? value : least));
}

export function maxSymbol(...values: string[]): string {
  return values.reduce((most, value) => (compareSymbols(value, most) > 0 ? value : most));
}

export function cat(...parts: string[]): string {
  let text = "";
  for (const part of parts) text += part;
  return text;
}

export function strlen(text: string): number {
  if (!surrogate.test(text)) return text.length;
  let count = 0;
  for (let offset = 0; offset < text.length; offset += widthAt(text, offset)) count++;
  return count;
}

/** A negative length gives the rest. */
export function substr(text: string, start: number, length: number): string {
  if (start < 0) return "";
  const from = advance(text, 0, start);
  return text.slice(from, length < 0 ? text.length : advance(text, from, length));
}

export function contains(part: string, text: string): number {
  return includes(text, part) ? 1 : 0;
}
