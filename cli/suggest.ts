import { closest, distance } from "fastest-levenshtein";

/** The end of a message about an unknown name: the nearest known one, or else all of them. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const nearest = closest(name, known);
  return distance(name.toLowerCase(), nearest.toLowerCase()) <= 2
    ? `; did you mean \`${nearest}\`?`
    : `; expected one of ${known.map((other) => `\`${other}\``).join(", ")}`;
}
