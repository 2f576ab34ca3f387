// Finds the walk in relations that read each other, whichever columns and direction it takes.
import { isInAncestry, linkedTo, linksIn } from "../../analysis/ancestry.ts";
import {
  type AtomGoal,
  type Clause,
  type Goal,
  isPositive,
  isUncertain,
  isVariable,
  Level,
  meaningOf,
  occurrences,
  type Predicate,
  type Slot,
} from "../../analysis/clause.ts";
import { isMessage, levelAmong } from "../../analysis/locality.ts";
import { expansion } from "../../rewrite/inline.ts";
import { messagesIn, originOf, rulesOf, stateOf, type Walk } from "./automaton.ts";

export interface Recognised {
  /** A state for each of the relations, in their order. */
  readonly walk: Walk;
  /** From a message to those that were computed from it. */
  readonly forward: boolean;
  /** For each relation, the column that is the state's first. */
  readonly positions: readonly number[];
}

export function toFront<Item>(items: readonly Item[], place: number): Item[] {
  return [items[place] as Item, ...items.toSpliced(place, 1)];
}

/** Such as a gate: it holds or fails for the whole check. */
export function isSwitch(goal: Goal): boolean {
  return goal.kind === "atom" && goal.args.length === 0 && goal.predicate.level === Level.check;
}

export function recognise(predicates: readonly Predicate[]): Recognised | undefined {
  const rules = linearRules(predicates);
  for (const forward of rules ? [true, false] : []) {
    for (const column of predicates[0]?.columns.keys() ?? []) {
      const positions = rules && positionsFrom(column, forward, predicates, rules);
      const walk = positions && walkAt(positions, predicates, rules);
      if (walk && isGuardedLocally(walk, forward)) return { walk, forward, positions };
    }
  }
  return undefined;
}

type Rules = readonly (readonly Clause[])[];

function ownAtoms(predicates: readonly Predicate[], { goals }: Clause): AtomGoal[] {
  return goals.filter(isPositive).filter(({ predicate }) => predicates.includes(predicate));
}

/** A path made of two paths is one path and then one of the pieces that paths start as. */
function linearRules(predicates: readonly Predicate[]): Rules | undefined {
  const rules = predicates.map(meaningOf);
  const reading = (count: (own: number) => boolean): Clause[] =>
    rules.flat().filter((clause) => count(ownAtoms(predicates, clause).length));
  const [doubling, ...others] = reading((own) => own > 1);
  if (!doubling) return rules;
  const halves =
    predicates.length === 1 && others.length === 0 && halvesOf(doubling, ownAtoms(predicates, doubling));
  if (!halves) return undefined;
  const [starts, moves] = [reading((own) => own === 0), reading((own) => own === 1)];
  // The other rules may lengthen a path at one end only, and leave the rest of it alone.
  const piece = halves.find(({ end }) =>
    moves.every((move) =>
      move.head.every(
        (term, column) =>
          column === end ||
          (ownAtoms(predicates, move)[0]?.args[column] === term && occurrences(move, term) === 2),
      ),
    ),
  );
  return (
    piece && [
      [...starts, ...moves, ...starts.flatMap((start) => expansion(doubling, piece.atom, start) ?? [])],
    ]
  );
}

/** For `P(a, c) :- P(a, b), P(b, c), …`: each atom, with the column of the end that it gives the head. */
function halvesOf(clause: Clause, atoms: readonly AtomGoal[]): { atom: AtomGoal; end: number }[] | undefined {
  const { head } = clause;
  const halves = atoms.flatMap((atom) => {
    const [inner, ...more] = [...head.keys()].filter((column) => atom.args[column] !== head[column]);
    return inner === undefined || more.length > 0 ? [] : [{ atom, inner }];
  });
  const [first, second] = halves;
  if (atoms.length !== 2 || !first || !second || first.inner === second.inner) return undefined;
  const middle = first.atom.args[first.inner];
  const isPlain = (term: Slot): boolean => isVariable(term) && !isUncertain(term);
  const endsAreFree = head.every(
    (term, column) =>
      isPlain(term) &&
      occurrences(clause, term) === (column === first.inner || column === second.inner ? 2 : 3),
  );
  if (!endsAreFree || !isPlain(middle) || middle !== second.atom.args[second.inner]) return undefined;
  return [
    { atom: first.atom, end: second.inner },
    { atom: second.atom, end: first.inner },
  ].sort((a, b) => b.end - a.end);
}

/** Where each relation has the walk's message, if the first has it in `column`. */
function positionsFrom(
  column: number,
  forward: boolean,
  predicates: readonly Predicate[],
  rules: Rules,
): number[] | undefined {
  const positions = new Map([[0, column]]);
  let moves = false;
  for (const [place, position] of positions) {
    for (const clause of rules[place] ?? []) {
      const message = clause.head[position];
      if (
        !isVariable(message) ||
        message.type !== "symbol" ||
        predicates[place]?.columns[position]?.uncertain
      )
        return undefined;
      const origin = originOf(predicates, clause);
      if (!origin) continue;
      const linked = linkedTo(message, linksIn(clause.goals, clause.head), !forward);
      const other = predicates.indexOf(origin.predicate);
      const away = origin.args.findLastIndex((slot) => slot !== message && linked.has(slot));
      const from = positions.get(other) ?? (away >= 0 ? away : origin.args.indexOf(message));
      if (from < 0 || !linked.has(origin.args[from])) return undefined;
      moves ||= origin.args[from] !== message;
      positions.set(other, from);
    }
  }
  return moves && positions.size === predicates.length
    ? predicates.map((_, place) => positions.get(place) as number)
    : undefined;
}

function walkAt(positions: readonly number[], predicates: readonly Predicate[], rules: Rules): Walk {
  const states = predicates.map(({ name, columns }, place) =>
    stateOf(name, toFront(columns, positions[place] as number)),
  );
  const moved = (goal: Goal): Goal => {
    const place = goal.kind === "atom" ? predicates.indexOf(goal.predicate) : -1;
    const predicate = states[place];
    return predicate && goal.kind === "atom"
      ? { ...goal, predicate, args: toFront(goal.args, positions[place] as number) }
      : goal;
  };
  for (const [place, state] of states.entries()) {
    state.clauses = (rules[place] ?? []).map(({ head, goals, sources }) => ({
      head: toFront(head, positions[place] as number),
      goals: goals.map(moved),
      sources,
    }));
  }
  return states;
}

function isGuardedLocally(walk: Walk, forward: boolean): boolean {
  const rules = rulesOf(walk);
  const stays = rules.some(({ clause, origin }) => origin?.args[0] === clause.head[0]);
  return rules.every(({ clause, origin }) => {
    // A move along no edge could take a row whose first column is no message, where no flow would find it.
    if (!origin) return !stays || isMessage(clause.head[0], clause.goals);
    const messages = messagesIn(forward ? clause.head[0] : origin.args[0], clause);
    const links = linksIn(clause.goals, clause.head);
    return clause.goals.every(
      (goal) =>
        isSwitch(goal) ||
        (isInAncestry(goal) && messages.has(goal.args[0])) ||
        levelAmong(goal, messages, links) < Level.check,
    );
  });
}
