// Which of an action's misses a reader is after.
import type { ActionExplanation, RuleMiss } from "./explanation.ts";

export function isDenial({ effect }: { readonly effect: string }): boolean {
  return effect === "block" || effect === "ask";
}

/** Rules about other actions are left out, unless there are no others. */
export function nearestMisses(misses: readonly RuleMiss[], most: number): RuleMiss[] {
  const near = misses.filter(({ nearness }) => nearness > 0);
  return near.length > 0 ? near.slice(0, most) : misses.slice(0, 1);
}

/** The allow rules where none held, the denials where none blocked, and otherwise none. */
export function missesThatMatter({ decision, findings, misses }: ActionExplanation): RuleMiss[] {
  if (!findings.some(({ effect }) => effect === "allow"))
    return misses.filter(({ effect }) => effect === "allow");
  return decision.verdict === "deny" ? [] : misses.filter(isDenial);
}
