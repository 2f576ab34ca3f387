// Which of an action's findings and misses a reader is after.
import type { ActionExplanation, Finding, RuleMiss } from "./explanation.ts";

export function isDenial({ effect }: { readonly effect: string }): boolean {
  return effect === "block" || effect === "ask";
}

const weightiest: readonly Finding["effect"][] = ["block", "error", "ask", "allow", "transform", "derive"];

/** Those that settled the verdict come first. */
export function weightiestFirst({ findings }: ActionExplanation): Finding[] {
  return findings.toSorted((a, b) => weightiest.indexOf(a.effect) - weightiest.indexOf(b.effect));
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
  if (decision.verdict === "allow") return misses.filter(isDenial);
  return decision.verdict === "deny"
    ? []
    : misses.filter(({ effect, nearness }) => effect === "block" && nearness > 0);
}
