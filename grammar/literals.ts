// What the text of a string or a number stands for.

const escapes: ReadonlyMap<string, string> = new Map(
  Object.entries({
    '"': '"',
    "'": "'",
    "\\": "\\",
    a: "\x07",
    b: "\b",
    f: "\f",
    n: "\n",
    r: "\r",
    t: "\t",
    v: "\v",
  }),
);

export function unknownEscapes(literal: string): RegExpExecArray[] {
  return [...literal.matchAll(/\\(.)/gsu)].filter((found) => !escapes.has(found[1] ?? ""));
}

export function isTerminated(literal: string): boolean {
  return /.["]$/s.test(literal.replace(/\\./gs, "_"));
}

export function stringValue(literal: string): string {
  return literal.slice(1, -1).replace(/\\(.)/gs, (whole, letter: string) => escapes.get(letter) ?? whole);
}

/** Undefined for text that is no number. */
export function numberKind(text: string): "integer" | "unsigned" | "float" | undefined {
  if (/^(?:\d+|0x[\da-fA-F]+|0b[01]+)u?$/.test(text)) return text.endsWith("u") ? "unsigned" : "integer";
  return /^\d+(?:\.\d+)?(?:[eE][+-]?\d+)?$/.test(text) ? "float" : undefined;
}

export function numberValue(text: string): number {
  return Number(text.replace(/u$/, ""));
}
