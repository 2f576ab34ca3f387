import type { Constant } from "../core/program.ts";

const escapes: Readonly<Record<string, string>> = {
  '"': '\\"',
  "\\": "\\\\",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  "\f": "\\f",
  "\v": "\\v",
};

/** Soufflé has no numeric escapes, so every other character stands for itself. */
export function quoted(text: string): string {
  return `"${text.replace(/["\\\n\r\t\f\v]/g, (character) => escapes[character] ?? character)}"`;
}

/** Soufflé reads no exponent. */
const plainDigits = new Intl.NumberFormat("en", { useGrouping: false, maximumSignificantDigits: 17 });

export function constantText({ value, type }: Constant): string {
  if (value === null) return "nil";
  if (typeof value === "string") return quoted(value);
  const digits = plainDigits.format(value);
  if (type === "unsigned") return `${digits}u`;
  return type === "float" && !digits.includes(".") ? `${digits}.0` : digits;
}
