// A count that is only compared with 0 or 1 asks whether there is a row.
import {
  atomOf,
  type Clause,
  type FoldGoal,
  type Goal,
  isUncertain,
  isVariable,
  meaningOf,
  occurrences,
  without,
} from "../analysis/clause.ts";
import { expansion } from "./inline.ts";
import { holdsOf } from "./simplify.ts";

export function withoutIdleCounts(clause: Clause): Clause | undefined {
  for (const fold of clause.goals) {
    // A doubtful row makes a count unknown even beside a certain one, which would settle the question.
    if (fold.kind !== "fold" || fold.aggregator !== "count" || fold.predicate.fallible) continue;
    const question = questionOf(fold, clause);
    if (!question) continue;
    const args = fold.predicate.columns.map((_, column) =>
      column < fold.outer ? fold.args[column] : undefined,
    );
    const atom = { ...atomOf(fold.predicate, args), negated: !question.wantsRow };
    const goals = without(clause.goals, question.tests).map((goal) => (goal === fold ? atom : goal));
    if (atom.negated) return withoutIdleCounts({ ...clause, goals });
    // Its rule may not bind the outer variables, so it cannot be called as other atoms are.
    const [only, ...others] = meaningOf(fold.predicate);
    if (!only || others.length > 0) continue;
    const expanded = expansion({ ...clause, goals }, atom, only);
    return expanded && withoutIdleCounts(expanded);
  }
  return clause;
}

function questionOf(
  { args, outer }: FoldGoal,
  clause: Clause,
): { wantsRow: boolean; tests: Goal[] } | undefined {
  const count = args[outer];
  if (args.some(isUncertain)) return undefined;
  if (!isVariable(count)) return count?.value === 0 ? { wantsRow: false, tests: [] } : undefined;
  const test = clause.goals.find((goal) => goal.kind === "compare" && goal.args.includes(count));
  const limit = test?.args.find((slot) => slot?.kind === "constant")?.value;
  if (test?.kind !== "compare" || occurrences(clause, count) !== 2 || (limit !== 0 && limit !== 1))
    return undefined;
  const [none, one, more] = [0, 1, 2].map((value) =>
    test.args[0] === count ? holdsOf(test.operator, value, limit) : holdsOf(test.operator, limit, value),
  );
  return none !== one && one === more ? { wantsRow: !none, tests: [test] } : undefined;
}
