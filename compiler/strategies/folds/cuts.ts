// "Those that some test has followed" are the ancestors of the latest tests, so their total is one more set's.
import { isInAncestry, linksIn, scopeGoalsOn, scopeOf } from "../../analysis/ancestry.ts";
import {
  atomOf,
  type Clause,
  type Goal,
  isFallible,
  isPositive,
  isUncertain,
  isVariable,
  meaningOf,
  type Predicate,
  reads,
  sameTerm,
  sharedBy,
  type Term,
  variableLike,
  without,
} from "../../analysis/clause.ts";
import { goalsAbout, listsMessages, settledBy, subjectOf } from "../../analysis/locality.ts";
import type { Helpers } from "../../rewrite/helpers.ts";
import type { Range } from "../ranges.ts";

/** Takes what a rule asks of some later message out into a helper, so that one message is left to total over. */
export function withFollowersApart(clause: Clause, outer: number, helpers: Helpers): Clause {
  const { head, goals, sources } = clause;
  for (const { kind, earlier, later, goals: link } of linksIn(goals, head)) {
    if (
      kind !== "ancestor" ||
      head.includes(later) ||
      !goals.some((goal) => listsMessages(goal) && subjectOf(goal) === later)
    )
      continue;
    const side = [
      ...goalsAbout(later, { head: [...head, earlier], goals: without(goals, link) }),
      ...scopeGoalsOn(later, goals),
      ...link,
    ];
    const shared = sharedBy(side, clause);
    if (
      side.some(isFallible) ||
      !shared.every((variable) => variable === earlier || head.slice(0, outer).includes(variable))
    )
      continue;
    const followed = helpers.define(
      { name: `Followed_line${sources[0].span.line}`, written: "DependsOn" },
      shared,
      [{ head: shared, goals: side, sources }],
    );
    return { ...clause, goals: [...without(goals, side), atomOf(followed, shared)] };
  }
  return clause;
}

/**
 * If the relation holds, of the view's messages in the range, for just the ancestors of some messages: a predicate
 * that lists those. It has the relation's columns, with such a message in `column`.
 */
export function followersOf(
  relation: Predicate,
  column: number,
  view: Predicate,
  range: Range,
  helpers: Helpers,
): Predicate | undefined {
  if (relation.strategy.kind !== "demand" || relation.columns[column]?.uncertain) return undefined;
  const [own] = view.clauses as [Clause];
  const clauses = meaningOf(relation).map((clause): Clause | undefined => {
    const { head, goals } = clause;
    const id = head[column];
    const about = goals.filter(({ args }) => args.includes(id));
    const [link, ...others] = about.filter((goal) => !isImplied(goal, id as Term, own, range));
    if (!isVariable(id) || !link || others.length > 0 || !reads(link, "DependsOn") || link.args[1] !== id)
      return undefined;
    const later = link.args[0];
    const rest = without(goals, about);
    const isListed = settledBy(rest, [later]).some(
      (goal) => listsMessages(goal) && subjectOf(goal) === later,
    );
    if (
      !isVariable(later) ||
      isUncertain(later) ||
      !isListed ||
      head.some((term, place) => place !== column && (term === id || term === later))
    )
      return undefined;
    return { ...clause, head: head.with(column, later), goals: rest };
  });
  if (!clauses.every((clause) => clause !== undefined)) return undefined;
  const columns = relation.columns.with(column, variableLike({ name: "later", type: "symbol" }));
  const predicate = helpers.define(
    { name: `${relation.name}_latest`, written: relation.written ?? relation.name },
    columns,
    clauses,
  );
  predicate.latestIn = column;
  return predicate;
}

/** Whether the goal holds of every message that the view has in the range. */
function isImplied(goal: Goal, id: Term, { head: [message], goals }: Clause, range: Range): boolean {
  if (isInAncestry(goal)) return range === "ancestors" || range === scopeOf(goal);
  const covers = (known: Goal): boolean =>
    isPositive(known) &&
    isPositive(goal) &&
    known.predicate === goal.predicate &&
    goal.args.every(
      (slot, place) =>
        !slot ||
        (slot === id
          ? known.args[place] === message
          : !isVariable(slot) && sameTerm(slot, known.args[place])),
    );
  return goals.some(covers);
}
