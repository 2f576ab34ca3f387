const decimalText = /^[+-]?(?:\d+(?:\.\d+)?|\.\d+)$/;

/** The number that `text` wholly is, or NaN. An exponent counts only as JSON text of a number has it. */
export function decimalIn(text: string): number {
  const value = Number(text);
  return decimalText.test(text) || String(value) === text ? value : Number.NaN;
}

/** `value` times 10^`places`, by moving the point in its digits, since 19.99 * 100 is 1998.9999999999998. */
export function shifted(value: number, places: number): number {
  const [mantissa, exponent] = value.toExponential().split("e");
  return Number(`${mantissa}e${Number(exponent) + places}`);
}
