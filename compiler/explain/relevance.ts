// Which of an action's findings and misses a reader is after.
import type { ActionValue } from "../../runtime/evaluator/value.ts";
import type { Choice } from "../analysis/scopes.ts";
import { isNearName } from "./absence.ts";
import type { ActionExplanation, Finding, RuleMiss } from "./explanation.ts";
import { isOriginRule } from "./origin.ts";

export function isDenial({ effect }: { readonly effect: string }): boolean {
  return effect === "block" || effect === "ask";
}

const weightiest: readonly Finding["effect"][] = ["block", "error", "ask", "allow", "transform", "derive"];

/** Those that settled the verdict come first. */
export function weightiestFirst({ findings }: ActionExplanation): Finding[] {
  return findings.toSorted((a, b) => weightiest.indexOf(a.effect) - weightiest.indexOf(b.effect));
}

/** A rule for the action's own tool comes before one for any tool, and one for another tool is not near at all. */
export function nearnessFor(action: ActionValue, tools: Choice, nearness: number): number {
  const name = action[0] === "CallTool" ? action[1] : `$${action[0]}`;
  if (tools?.has(name)) return nearness > 0 ? (1 + nearness) / 2 : 0;
  const isMeant = tools === undefined || [...tools].some((tool) => isNearName(tool, name));
  return isMeant ? nearness / 2 : 0;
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
    : misses.filter(
        ({ effect, nearness, rule }) => effect === "block" && nearness > 0 && !isOriginRule(rule),
      );
}
