import { nearest } from "../compiler/diagnostics/nearest.ts";

const longestList = 16;

/** The end of a message about an unknown name: the nearest known one, or else all of them if they are few. */
export function suggest(name: string, known: readonly string[]): string {
  const meant = nearest(name, known);
  if (meant !== undefined) return `; did you mean \`${meant}\`?`;
  if (known.length === 0 || known.length > longestList) return "";
  return `; expected one of ${known.map((other) => `\`${other}\``).join(", ")}`;
}
