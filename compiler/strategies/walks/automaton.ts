// A linear recursion through edges, as an automaton over paths. Its relations are the states. A rule that reads
// no state is a start, and any other is a move, guarded by what it asks of the messages on the way.
import { linkedTo, linksIn } from "../../analysis/ancestry.ts";
import {
  type AtomGoal,
  type Clause,
  type Column,
  type Goal,
  isPositive,
  isVariable,
  Level,
  occurrences,
  type Predicate,
  predicateOf,
  type Slot,
} from "../../analysis/clause.ts";

/** INVARIANT: the first column of each state is the message that the walk has reached. */
export type Walk = readonly Predicate[];

export function stateOf(name: string, columns: readonly Column[]): Predicate {
  return { ...predicateOf(name, columns), anchor: { column: 0, level: Level.constant, many: [] } };
}

/** The atom from which a rule moves, or nothing for a start. */
export function originOf(walk: Walk, { goals }: Pick<Clause, "goals">): AtomGoal | undefined {
  return goals.filter(isPositive).find(({ predicate }) => walk.includes(predicate));
}

export interface Rule {
  readonly state: Predicate;
  readonly clause: Clause;
  readonly origin: AtomGoal | undefined;
}

export function rulesOf(walk: Walk): Rule[] {
  return walk.flatMap((state) =>
    state.clauses.map((clause) => ({ state, clause, origin: originOf(walk, clause) })),
  );
}

/** The rule's last message, and the earlier ones that its links lead back to. */
export function messagesIn(last: Slot, { goals, head }: Clause): Set<Slot> {
  return linkedTo(last, linksIn(goals, head));
}

/**
 * A new walk, with a state in the place of each old one. `change` gives the rules that stand for an old one.
 * They may go on reading the old states, which are then exchanged.
 */
export function rebuilt(
  walk: Walk,
  columnsOf: (state: Predicate) => readonly Column[],
  change: (rule: Rule) => readonly Clause[],
): Predicate[] {
  const states = walk.map((state) => stateOf(state.name, columnsOf(state)));
  const exchanged = (goal: Goal): Goal =>
    goal.kind === "atom"
      ? { ...goal, predicate: states[walk.indexOf(goal.predicate)] ?? goal.predicate }
      : goal;
  for (const rule of rulesOf(walk)) {
    const state = states[walk.indexOf(rule.state)] as Predicate;
    const clauses = change(rule).map((clause) => ({ ...clause, goals: clause.goals.map(exchanged) }));
    state.clauses = [...state.clauses, ...clauses];
  }
  return states;
}

export function withArguments(clause: Clause, atom: AtomGoal, args: readonly Slot[]): Clause {
  return { ...clause, goals: clause.goals.map((goal) => (goal === atom ? { ...atom, args } : goal)) };
}

/** The columns that every move hands on unchanged: what a start puts there reaches the end. */
export function steadyColumnsOf(walk: Walk): number[] {
  const columns = walk[0]?.columns.map((_, column) => column).slice(1) ?? [];
  return columns.filter(
    (column) =>
      walk.every((state) => state.columns[column]?.uncertain === walk[0]?.columns[column]?.uncertain) &&
      rulesOf(walk).every(
        ({ clause: { head }, origin }) =>
          !origin || (isVariable(head[column]) && origin.args[column] === head[column]),
      ),
  );
}

/** Those of them that no move reads. */
export function passengersOf(walk: Walk): number[] {
  return steadyColumnsOf(walk).filter(
    (column) =>
      !walk[0]?.columns[column]?.uncertain &&
      rulesOf(walk).every(({ clause, origin }) => !origin || occurrences(clause, clause.head[column]) === 2),
  );
}

export function omitting<Item>(items: readonly Item[], places: readonly number[]): Item[] {
  return items.filter((_, place) => !places.includes(place));
}
