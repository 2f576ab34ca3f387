// Brings the many ways of placing a message behind the check to one.
import { isInAncestry, linksIn, scopeGoalsOn, scopeOf } from "../analysis/ancestry.ts";
import {
  atomOf,
  type Clause,
  type Goal,
  occurrences,
  type Predicate,
  type Primitive,
  reads,
  without,
} from "../analysis/clause.ts";
import { subjectOf } from "../analysis/locality.ts";
import { signatureOf } from "../analysis/signature.ts";

export type Primitives = (name: Primitive) => Predicate;

export function withPlainAncestry(clause: Clause, primitives: Primitives): Clause {
  const { head, goals } = clause;
  const links = linksIn(goals, head);
  const replaced = (old: readonly Goal[], ...added: Goal[]): Clause =>
    withPlainAncestry(
      { ...clause, goals: goals.flatMap((goal) => (goal === old[0] ? added : without([goal], old))) },
      primitives,
    );

  for (const { kind, earlier, later, goals: own, rest } of links) {
    const [scope] = scopeGoalsOn(later, goals);
    // A message differs from its ancestors anyway.
    const needless = goals.find(
      (goal) =>
        goal.kind === "compare" &&
        goal.operator === "!=" &&
        goal.args.includes(earlier) &&
        goal.args.includes(later),
    );
    if (needless) return replaced([needless]);
    if (!scope) continue;
    const spansAncestry =
      kind === "ancestor" ? scopeOf(scope) !== "ancestors" : kind === "input" && scopeOf(scope) === "context";
    if (spansAncestry && rest.length === 0 && occurrences(clause, later) === 2)
      return replaced([...own, scope], atomOf(primitives("CurrentAncestor"), [earlier]));
    // Where the rule may start from the earlier message, its own scope still narrows the search.
    const implied = scopeGoalsOn(earlier, goals).filter(isInAncestry);
    const others = without(goals, [...implied, ...own]);
    const isOnlyBehind =
      !head.includes(earlier) &&
      others.every((goal) => !goal.args.includes(earlier) || subjectOf(goal) === earlier);
    if (implied.length > 0 && isOnlyBehind) return replaced(implied);
  }
  for (const goal of goals.filter((each) => reads(each, "InContext"))) {
    if (scopeGoalsOn(goal.args[0], goals).length > 1) return replaced([goal]);
  }
  return clause;
}

/** Makes one rule of two that differ only in `Current(id)` and `CurrentAncestor(id)`. */
export function withContext(clauses: readonly Clause[], primitives: Primitives): readonly Clause[] {
  const identities = new Map<unknown, number>();
  const widened = (clause: Clause, name: Primitive): { signature: string; clause: Clause }[] =>
    clause.goals.flatMap((goal, place) => {
      if (!reads(goal, name)) return [];
      const wider = {
        ...clause,
        goals: clause.goals.with(place, atomOf(primitives("InContext"), goal.args)),
      };
      // The goal may stand anywhere in its rule.
      const goals = [...clause.goals.toSpliced(place, 1), wider.goals[place] as Goal];
      return [{ signature: signatureOf({ ...clause, goals }, identities), clause: wider }];
    });
  const ofCurrent = new Map(
    clauses.flatMap((clause) => widened(clause, "Current").map(({ signature }) => [signature, clause])),
  );
  if (ofCurrent.size === 0) return clauses;
  for (const [place, clause] of clauses.entries()) {
    for (const { signature, clause: wider } of widened(clause, "CurrentAncestor")) {
      const twin = ofCurrent.get(signature);
      if (!twin || twin === clause) continue;
      const [first, ...others] = [...new Set([...twin.sources, ...clause.sources])];
      const merged = { ...wider, sources: [first, ...others] as Clause["sources"] };
      return withContext(
        clauses.with(place, merged).filter((other) => other !== twin),
        primitives,
      );
    }
  }
  return clauses;
}
