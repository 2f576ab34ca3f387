// A fact under a name that no rule reads is most often a misspelling, and the rule that wanted it never fires.
import type { Policy } from "../evaluator/policy.ts";
import { quote } from "../input/fields.ts";

/** The warning for a name that is not among the policy's `facts` or `settings`. */
export function unreadWarning(policy: Policy, kind: "fact" | "setting", name: string): string {
  const facts = policy[`${kind}s`] ?? [];
  const problem = `no rule of ${policy.name} reads the ${kind} ${quote(name)}`;
  if (facts.length === 0) return problem;
  const edits = facts.map((known) => editsBetween(folded(name), folded(known)));
  return `${problem}; the nearest name that one reads is ${quote(facts[edits.indexOf(Math.min(...edits))] as string)}`;
}

function folded(name: string): string {
  return name.slice(0, 200).toLowerCase().replace(/[-_ ]/g, "");
}

function editsBetween(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 0; row < a.length; row++) {
    const edits = [row + 1];
    for (let column = 0; column < b.length; column++) {
      const replaced = (above[column] as number) + Number(a[row] !== b[column]);
      edits.push(Math.min(replaced, (above[column + 1] as number) + 1, (edits[column] as number) + 1));
    }
    above = edits;
  }
  return above[b.length] as number;
}
