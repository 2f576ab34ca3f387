// Pieces that several messages share.
import type { Span } from "../../grammar/tree.ts";

const longestQuote = 60;

/** The author's text at `span`, on one line and in backticks. */
export function quoted({ file, start, end }: Span): string {
  const text = file.text.slice(start, Math.min(end, start + 4 * longestQuote)).replace(/\s*[\r\n]\s*/g, " ");
  return `\`${text.length > longestQuote ? `${text.slice(0, longestQuote)}…` : text}\``;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function listed(words: readonly string[], conjunction: "and" | "or"): string {
  return words.length > 1
    ? `${words.slice(0, -1).join(", ")} ${conjunction} ${words.at(-1)}`
    : words.join("");
}

export function didYouMean(name: string | undefined, sigil = ""): string | undefined {
  return name === undefined ? undefined : `did you mean \`${sigil}${name}\`?`;
}

/** Where `span` is, for a message that stands at `from`. */
export function placeOf(span: Span, from: Span): string {
  return span.file === from.file ? `line ${span.line}` : `${span.file.path}:${span.line}`;
}
