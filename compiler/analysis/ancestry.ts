// What a rule says of where its messages lie: behind the check, behind each other, or in the order recorded.
import {
  type Goal,
  isPositive,
  isUncertain,
  isVariable,
  meaningOf,
  type Predicate,
  reads,
  type Slot,
  suppliedName,
  type Term,
  type Variable,
  variablesIn,
} from "./clause.ts";

export type Scope = "current" | "ancestors" | "context";

/** Where the goal places its one argument, if that is all it does. */
export function scopeOf(goal: Goal): Scope | undefined {
  if (reads(goal, "Current")) return "current";
  return reads(goal, "CurrentAncestor") ? "ancestors" : reads(goal, "InContext") ? "context" : undefined;
}

/** Whether the goal confines a message to a part of the session that holds all its ancestors too. */
export function isInAncestry(goal: Goal): boolean {
  return reads(goal, "CurrentAncestor") || reads(goal, "InContext");
}

export function scopeGoalsOn(id: Slot, goals: readonly Goal[]): Goal[] {
  return goals.filter((goal) => id && goal.args[0] === id && scopeOf(goal));
}

/** Says that `earlier` is an input of `later`, its last input, or any ancestor. */
export interface Link {
  readonly kind: "input" | "last" | "ancestor";
  readonly earlier: Variable;
  readonly later: Variable;
  /** The goals that say so. */
  readonly goals: readonly Goal[];
  /** What else they say, which is of `later` alone. */
  readonly rest: readonly Goal[];
}

export function linksIn(goals: readonly Goal[], head: readonly Term[] = []): Link[] {
  return goals.filter(isPositive).flatMap((goal): Link[] => {
    const name = suppliedName(goal.predicate);
    const [first, second, extra] = goal.args;
    if (!isVariable(first) || !isVariable(second) || first === second) return [];
    const link = { kind: "input", earlier: first, later: second, goals: [goal], rest: [] } as const;
    if (name === "DependsOn") return [{ ...link, kind: "ancestor", earlier: second, later: first }];
    if (!name?.startsWith("Edge")) return [];
    if (name === "Edge" || (name === "EdgeData" && !extra)) return [link];
    if (name !== "EdgeData") return [{ ...link, rest: [{ ...goal, args: goal.args.with(0, undefined) }] }];
    const pattern = lastInputPattern(extra, goals);
    const uses = [...head, ...variablesIn(goals)].filter((term) => term === extra).length;
    return pattern && !pattern.args[2] && uses === 2
      ? [{ ...link, kind: "last", goals: [goal, pattern] }]
      : [];
  });
}

/** The goal which says that an edge's data has `proximal` 1. */
export function lastInputPattern(data: Slot, goals: readonly Goal[]): Goal | undefined {
  return goals.find(({ kind, args: [value, proximal] }) => {
    return kind === "construct" && value === data && proximal?.kind === "constant" && proximal.value === 1;
  });
}

/** The message, and those that the links lead to from it, back in time unless `forward`. */
export function linkedTo(id: Slot, links: readonly Link[], forward = false): Set<Slot> {
  const reached = new Set([id]);
  for (const message of reached) {
    for (const { earlier, later } of links)
      if ((forward ? earlier : later) === message) reached.add(forward ? later : earlier);
  }
  return reached;
}

/** The variables that hold the place at which the message was recorded. */
export function placesOf(id: Slot, goals: readonly Goal[]): Variable[] {
  return goals.filter(isPositive).flatMap(({ predicate, args }) => {
    const column = predicate.strategy.kind === "view" ? 0 : predicate.anchor?.column;
    if (column === undefined || args[column] !== id) return [];
    return args.filter(
      (slot, place): slot is Variable => isVariable(slot) && isPlaceColumn(predicate, column, place),
    );
  });
}

function isPlaceColumn(predicate: Predicate, message: number, column: number): boolean {
  const { strategy, columns } = predicate;
  if (columns[column]?.type !== "number") return false;
  if (strategy.kind === "supplied") return strategy.name === "MessagePlace";
  if (strategy.kind !== "demand" && strategy.kind !== "view") return false;
  return meaningOf(predicate).every(({ head, goals }) =>
    placesOf(head[message], goals).includes(head[column] as Variable),
  );
}

/** A comparison, read as a bound on a place. */
export interface PlaceBound {
  readonly side: "after" | "before";
  readonly term: Term;
  readonly inclusive: boolean;
}

export function placeBoundIn(goal: Goal, places: readonly Slot[]): PlaceBound | undefined {
  if (goal.kind !== "compare" || goal.operator === "=" || goal.operator === "!=") return undefined;
  const [isLeft, isRight] = goal.args.map((slot) => places.includes(slot));
  const term = goal.args[isLeft ? 1 : 0] as Term;
  if (isLeft === isRight || isUncertain(term)) return undefined;
  const side = goal.operator.startsWith(">") === isLeft ? "after" : "before";
  return { side, term, inclusive: goal.operator.endsWith("=") };
}
