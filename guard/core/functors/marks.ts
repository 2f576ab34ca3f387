import { deceptiveUnicodeClass, hasDeceptiveUnicode } from "../../../stdlib/functors/unicode.ts";
import { annotation, bidi, blank, format, selector, tag } from "../../../stdlib/unicode/classes.ts";

const invisible = `[${tag}${bidi}${selector}${annotation}${format}${blank}]`;
const letter = "[\\p{L}\\p{N}\\p{M}]";
/** A byte order mark that neither splits a word nor touches another invisible character. */
const strayMark = new RegExp(
  `\\uFEFF(?<!${invisible}.)(?!${invisible})(?:(?<!${letter}.)|(?!${letter}))`,
  "gu",
);

/** Logs, diffs and searches show the marks that open files, in the middle of their own lines. */
function withoutStrayMarks(text: string): string {
  return text.includes("\uFEFF") ? text.replace(strayMark, "") : text;
}

export function hidesText(text = ""): boolean {
  const shown = withoutStrayMarks(text);
  return hasDeceptiveUnicode(shown) + deceptiveUnicodeClass(shown) > 0;
}
