import { distance } from "fastest-levenshtein";

const longestComparedName = 100;

/** The known name that `name` most likely misspells, if one is close. Case costs nothing. */
export function nearest(name: string, known: Iterable<string>): string | undefined {
  if (name.length > longestComparedName) return undefined;
  const folded = name.toLowerCase();
  let best: string | undefined;
  let bound = Math.min(name.length, Math.max(2, Math.floor(name.length / 3) + 1) + Number(name.length > 3));
  for (const candidate of known) {
    if (candidate === name || Math.abs(candidate.length - name.length) >= bound) continue;
    const edits = distance(folded, candidate.toLowerCase());
    if (edits < bound) [best, bound] = [candidate, edits];
  }
  return best;
}

function wordsOf(name: string): string[] {
  return name.split(/_|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

/** The nearest name or else the first that has all the words of `name`, as `UserRole` has those of `User`. */
export function likeliest(name: string, known: readonly string[]): string | undefined {
  const words = wordsOf(name);
  return nearest(name, known) ?? known.find((other) => words.every((word) => wordsOf(other).includes(word)));
}
