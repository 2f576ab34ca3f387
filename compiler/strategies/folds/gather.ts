// Brings the body of an aggregate to one rule over one kind of message, which is what totals can be kept for.
import { isInAncestry, scopeOf } from "../../analysis/ancestry.ts";
import {
  atomOf,
  type Clause,
  type Goal,
  isPositive,
  isUncertain,
  isVariable,
  type Predicate,
  type Term,
  type Variable,
  variableLike,
  variablesIn,
  without,
} from "../../analysis/clause.ts";
import { goalsAbout, listsMessages, subjectOf } from "../../analysis/locality.ts";
import type { Helpers } from "../../rewrite/helpers.ts";
import { withFollowersApart } from "./cuts.ts";

/** A rule that reads one message and says where it lies, and perhaps tests a gate. */
interface Part {
  readonly clause: Clause;
  /** Its head starts with the message. */
  readonly local: Clause;
  readonly shared: readonly Goal[];
}

export function gathered(predicate: Predicate, outer: number, helpers: Helpers): readonly Clause[] {
  const clauses = predicate.clauses.map((clause) =>
    withViews(withFollowersApart(clause, outer, helpers), helpers),
  );
  const parts = clauses.flatMap((clause) => partOf(clause, outer) ?? []);
  const [first] = parts;
  const sharedIn = ({ shared }: Part): string =>
    shared
      .map((goal) => (goal.kind === "atom" ? `${goal.negated}${goal.predicate.name}` : ""))
      .sort()
      .join();
  if (
    !first ||
    clauses.length === 1 ||
    parts.length < clauses.length ||
    parts.some((part) => sharedIn(part) !== sharedIn(first))
  )
    return clauses;

  const locals = parts.map(({ local }) => local);
  const id = variableLike({ name: "id", type: "symbol" });
  const isMessage = (column: number): boolean => locals.every(({ head }) => head[column + 1] === head[0]);
  const columns = predicate.columns.map((column, place) => ({
    ...column,
    uncertain: locals.some(({ head }) => isUncertain(head[place + 1])),
  }));
  const union = helpers.define({ name: predicate.name }, [id, ...columns], locals);
  const head = columns.map((column, place) =>
    isMessage(place) ? id : variableLike(column, place >= outer && column.uncertain),
  );
  const args = columns.map((column, place) =>
    isMessage(place)
      ? undefined
      : place < outer && column.uncertain
        ? variableLike(column, true)
        : head[place],
  );
  const tests = args.flatMap((slot, place): Goal[] =>
    slot && slot !== head[place] ? [{ kind: "agree", args: [slot, head[place]] }] : [],
  );
  const placed = first.shared.map((goal) => ({ ...goal, args: goal.args.map(() => id) }));
  return [
    { head, goals: [atomOf(union, [id, ...args]), ...tests, ...placed], sources: first.clause.sources },
  ];
}

/** A message of which nothing else is asked still needs a view to be counted in. */
function withViews(clause: Clause, helpers: Helpers): Clause {
  const { goals } = clause;
  const bare = goals
    .filter(isInAncestry)
    .map(({ args }) => args[0])
    .filter((id) => isVariable(id) && !goals.some((goal) => isPositive(goal) && subjectOf(goal) === id));
  return {
    ...clause,
    goals: [...goals, ...bare.map((id) => atomOf(helpers.primitive("SentMessage"), [id, undefined]))],
  };
}

function partOf(clause: Clause, outer: number): Part | undefined {
  const id = clause.goals.filter(listsMessages).map(subjectOf).find(isVariable);
  if (!id) return undefined;
  const own = goalsAbout(id, clause);
  const known = new Set<Term>([id, ...variablesIn(own)]);
  const others = without(clause.goals, own);
  const shared = others.filter(
    (goal) => (scopeOf(goal) && goal.args[0] === id) || (goal.kind === "atom" && goal.args.length === 0),
  );
  const tests = new Set(without(others, shared));
  const head = clause.head.map((term, column) => {
    // A given value that must agree with one of the message's own is a key.
    const test =
      column < outer &&
      !known.has(term) &&
      [...tests].find((goal) => goal.kind === "agree" && goal.args.includes(term));
    return test && tests.delete(test) ? (test.args.find((slot) => slot !== term) as Variable) : term;
  });
  if (tests.size > 0 || head.some((term) => isVariable(term) && !known.has(term))) return undefined;
  return { clause, shared, local: { ...clause, head: [id, ...head], goals: own } };
}
