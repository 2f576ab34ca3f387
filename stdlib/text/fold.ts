const beyondAscii = /[\u0080-\uffff]/;

/** Lowers A to Z only, so that no other letter (the Kelvin sign, say) turns into an ASCII one. */
export function foldCase(text: string): string {
  if (!beyondAscii.test(text)) return text.toLowerCase();
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}
