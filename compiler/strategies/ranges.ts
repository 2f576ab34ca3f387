// Where a rule looks for the message of a view. Frontiers and folds both start from that.
import { isInAncestry, type PlaceBound, placeBoundIn, placesOf, scopeOf } from "../analysis/ancestry.ts";
import { type AtomGoal, type Goal, reads, type Slot, type Term } from "../analysis/clause.ts";
import type { Body } from "../emit/body.ts";
import { type Code, code, label } from "../emit/code.ts";
import type { Key } from "../plan/plan.ts";

/** A term stands for the proper ancestors of that message. */
export type Range = "session" | "ancestors" | "context" | Term;

export interface Bound extends PlaceBound {
  /** The term is a message, not its place. */
  readonly isMessage?: true;
}

export interface Placement {
  readonly range: Range;
  readonly window: readonly Bound[];
  /** The goals that say just that. */
  readonly exact: readonly Goal[];
  readonly places: readonly Slot[];
}

/** `goals` are the rule's others, and `isKnown` says which terms have a value before the view is read. */
export function placementOf(
  view: AtomGoal,
  goals: readonly Goal[],
  isKnown: (slot: Slot) => boolean,
): Placement {
  const [id] = view.args;
  const places = placesOf(id, [view]).filter((place) => !isKnown(place));
  const behind = goals.find(
    (goal) => reads(goal, "DependsOn") && goal.args[1] === id && isKnown(goal.args[0]),
  );
  const scope = behind ?? goals.find((goal) => isInAncestry(goal) && goal.args[0] === id);
  const range = behind ? (behind.args[0] as Term) : scope ? (scopeOf(scope) as Range) : "session";
  const window: Bound[] = [];
  const exact = scope ? [scope] : [];
  for (const goal of goals) {
    const bound = placeBoundIn(goal, places);
    if (!bound || !isKnown(bound.term) || window.some(({ side }) => side === bound.side)) continue;
    window.push(bound);
    exact.push(goal);
  }
  return { range, window, exact, places };
}

export function describeRange(range: Range): string {
  if (typeof range !== "string") return "behind a message";
  return { session: "in the session", ancestors: "among the ancestors", context: "in context" }[range];
}

export function rangeCode(range: Range, body: Body): Code {
  return typeof range === "string" ? code`${range}` : body.message(range);
}

export function windowCode(
  window: readonly Bound[],
  body: Body,
  more: readonly Code[] = [],
): Code | undefined {
  const fields = window.map(({ side, term, inclusive, isMessage }) => {
    const place = isMessage ? code`${body.message(term)}.index` : body.value(term);
    return code`${label(side)}: ${inclusive ? (side === "after" ? code`${place} - 1` : code`${place} + 1`) : place}`;
  });
  return fields.length + more.length > 0 ? code`{ ${[...fields, ...more]} }` : undefined;
}

/** Whether the goal only joins a key that may be unknown to its column, which the look-up has done already. */
export function repeatsKey(
  goal: Goal,
  view: AtomGoal,
  keys: readonly Key[],
  goals: readonly Goal[],
): boolean {
  const [met, ...givers] = goal.args;
  const isUnread = goals.every((other) => other === goal || !other.args.includes(met));
  const sides = goal.kind === "agree" ? goal.args : goal.kind === "meet" && isUnread ? givers : [];
  return (
    sides.length === 2 &&
    keys.some(({ column, term }) => sides.includes(term) && sides.includes(view.args[column]))
  );
}
