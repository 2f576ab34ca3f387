// Controls (terminal escapes among them), bidirectional overrides, zero-width and tag characters, variation
// selectors, the Unicode line separators and lone surrogates.
const hidden = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

function codeOf(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16).toUpperCase()}}`;
}

/** `text` with what a reader could not see written as `\u{202E}`. Line feeds and tabs stay. */
export function visible(text: string): string {
  return text.replace(hidden, (character) => ("\n\t".includes(character) ? character : codeOf(character)));
}

/** Like `visible`, for text that must not break out of its line. */
export function visibleLine(text: string): string {
  return visible(text).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}

/** Indented JSON of the same value, with hidden characters as JSON escapes. */
export function visibleJson(value: unknown, indent = 2): string {
  return JSON.stringify(value, undefined, indent).replace(hidden, (character) =>
    character === "\n"
      ? character
      : character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}
