// What a predicate depends on, and whether it speaks of one message at a time.
import {
  type Clause,
  type Goal,
  isPositive,
  isUncertain,
  isVariable,
  Level,
  type Predicate,
  predicatesIn,
  type Slot,
} from "./clause.ts";

export function levelOf(clauses: readonly Clause[], within: readonly Predicate[] = []): number {
  let level: number = Level.constant;
  for (const { goals } of clauses) {
    for (const read of predicatesIn(goals)) if (!within.includes(read)) level = Math.max(level, read.level);
  }
  return level;
}

/** The message that an atom speaks of, if it speaks of one alone. */
export function subjectOf(goal: Goal): Slot {
  return goal.kind === "atom" && goal.predicate.anchor ? goal.args[goal.predicate.anchor.column] : undefined;
}

/** What the goal depends on beyond the message `id`. */
export function levelBeyond(goal: Goal, id: Slot): number {
  if (!("predicate" in goal)) return Level.constant;
  const { anchor, level } = goal.predicate;
  return anchor && id && subjectOf(goal) === id ? anchor.level : level;
}

export function highestBeyond(goals: readonly Goal[], id: Slot): number {
  return Math.max(Level.constant, ...goals.map((goal) => levelBeyond(goal, id)));
}

/** What the clauses depend on beyond the message in `column`: `Level.check` unless they are all about it. */
export function levelAround(clauses: readonly Clause[], column: number): number {
  let level: number = Level.constant;
  for (const { head, goals } of clauses) {
    const id = head[column];
    const isMessage =
      isVariable(id) && !isUncertain(id) && goals.some((goal) => isPositive(goal) && subjectOf(goal) === id);
    level = Math.max(level, isMessage ? highestBeyond(goals, id) : Level.check);
  }
  return level;
}

export function anchorOf({ columns, clauses }: Predicate): Predicate["anchor"] {
  return columns
    .map((_, column) => ({ column, level: levelAround(clauses, column) }))
    .find(({ column, level }) => level < Level.check && !columns[column]?.uncertain);
}
