// "Some later message does so and so" is closed downwards: where it holds of a message, it holds of every
// earlier one of the same kind. So a rule that negates it need not look behind a message of which it holds.
import { isInAncestry, placeBoundIn, placesOf, scopeOf } from "../../analysis/ancestry.ts";
import {
  type Clause,
  type Goal,
  isUncertain,
  isVariable,
  meaningOf,
  type Predicate,
  reads,
  sharedBy,
  without,
} from "../../analysis/clause.ts";
import { settledBy } from "../../analysis/locality.ts";
import type { Helpers } from "../../rewrite/helpers.ts";
import type { Range } from "../ranges.ts";

export interface Closed {
  /** Those rules of the relation that are closed in the column. */
  readonly predicate: Predicate;
  /** Messages are of one kind if each of these has the same rows for them. Their first column is the message. */
  readonly kinds: readonly Predicate[];
  /** Whether, in that range, it holds of all that were recorded earlier, and not just of the ancestors. */
  followsRecording(range: Range): boolean;
}

interface ClosedRule {
  readonly clause: Clause;
  /** What the rule asks of the message itself, if anything. */
  readonly kind: Clause | undefined;
  readonly others: readonly Goal[];
}

export function closedPartOf(predicate: Predicate, column: number, helpers: Helpers): Closed | undefined {
  if (predicate.strategy.kind !== "demand" || predicate.columns[column]?.uncertain) return undefined;
  const clauses = meaningOf(predicate);
  const rules = clauses.flatMap((clause) => closedRule(clause, column) ?? []);
  if (rules.length === 0) return undefined;
  const { name, written = name, columns } = predicate;
  const others = rules.flatMap((rule) => rule.others);
  const holdsThroughout = (goal: Goal, range: Range): boolean =>
    goal.kind === "compare" || range === scopeOf(goal) || (range === "ancestors" && isInAncestry(goal));
  return {
    predicate:
      rules.length === clauses.length
        ? predicate
        : helpers.define(
            { name: `${name}_by_later`, written },
            columns,
            rules.map(({ clause }) => clause),
          ),
    kinds: rules.flatMap(({ kind }) =>
      kind ? [helpers.define({ name: `${name}_kind`, written }, kind.head.filter(isVariable), [kind])] : [],
    ),
    followsRecording: (range) => others.every((goal) => holdsThroughout(goal, range)),
  };
}

function closedRule(clause: Clause, column: number): ClosedRule | undefined {
  const { head, goals } = clause;
  const id = head[column];
  if (!isVariable(id) || isUncertain(id)) return undefined;
  const allPlaces = placesOf(id, goals);
  // A comparison of its place with a constant is of the message alone, and so part of its kind.
  const own = settledBy(goals, [id]);
  const places = allPlaces.filter((place) => sharedBy(own, clause).includes(place));
  const tied = [id, ...places];
  if (head.some((term, place) => place !== column && tied.includes(term as never))) return undefined;
  const others = without(goals, own).filter(({ args }) => args.some((slot) => tied.includes(slot as never)));
  const looksAhead = (goal: Goal): boolean =>
    (reads(goal, "DependsOn") && goal.args[1] === id && goal.args[0] !== id) ||
    placeBoundIn(goal, places)?.side === "before";
  if (!others.some(looksAhead) || !others.every((goal) => looksAhead(goal) || isInAncestry(goal)))
    return undefined;
  const shared = sharedBy(own, clause).filter((variable) => !tied.includes(variable));
  const isOfAnyMessage = own.every((goal) => reads(goal, "MessagePlace") && isVariable(goal.args[1]));
  return {
    clause,
    others,
    kind: isOfAnyMessage ? undefined : { ...clause, head: [id, ...shared], goals: own },
  };
}
