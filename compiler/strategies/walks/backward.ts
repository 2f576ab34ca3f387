// A walk back from the check is the same paths read from their other end: forward from where they stop.
import * as operators from "../../../stdlib/functors/operators.ts";
import {
  type AtomGoal,
  atomOf,
  bindings,
  type Clause,
  type Goal,
  isPositive,
  isUncertain,
  isVariable,
  mapTerms,
  type Predicate,
  renamed,
  type Slot,
  type Term,
  variableLike,
  without,
} from "../../analysis/clause.ts";
import { simplify } from "../../rewrite/simplify.ts";
import {
  omitting,
  originOf,
  passengersOf,
  rebuilt,
  rulesOf,
  stateOf,
  type Walk,
  withArguments,
} from "./automaton.ts";

/** A counter with more values than this is not written out. */
const MOST_VALUES = 128;

/** A caller in which an atom of a forward walk, which is not among its goals, stands for the backward one. */
export interface Turned {
  readonly walk: Walk;
  readonly atom: AtomGoal;
  readonly caller: Clause;
}

/** One for each start. `caller` is without the atom. */
export function turned(written: Walk, { predicate, args }: AtomGoal, caller: Clause): Turned[] | undefined {
  const passengers = passengersOf(written);
  const walk = withKnownValues(written, passengers) ?? (keepsValues(written) ? written : undefined);
  const target = walk?.[written.indexOf(predicate)];
  if (!walk || !target) return undefined;
  const forward = reversed(walk, target, passengers);
  return rulesOf(walk)
    .filter(({ origin }) => !origin)
    .map(({ state, clause }) => {
      const { head, goals, sources } = renamed(clause);
      const [message, ...values] = omitting(head, passengers);
      const wanted = omitting(args, passengers);
      const far = wanted.map((slot) => (isVariable(slot) && slot.uncertain ? variableLike(slot) : slot));
      const links = [
        ...passengers.flatMap((column) => bindings([args[column]], [head[column] as Term])),
        ...wanted.flatMap((slot, place) => (isUncertain(slot) ? bindings([slot], [far[place] as Term]) : [])),
      ];
      return {
        walk: forward,
        atom: atomOf(forward[walk.indexOf(state)] as Predicate, [message, ...far, ...values]),
        caller: {
          ...caller,
          goals: [...caller.goals, ...goals, ...links],
          sources: [...caller.sources, ...sources],
        },
      };
    });
}

/** Each new state holds: from this state at this message, the walk back gets to `target` at that one. */
function reversed(walk: Walk, target: Predicate, passengers: readonly number[]): Walk {
  const farColumns = omitting(target.columns, passengers);
  const states = walk.map(({ name, columns }) =>
    stateOf(name, omitting(columns, passengers).toSpliced(1, 0, ...farColumns)),
  );
  const twinOf = (state: Predicate): Predicate => states[walk.indexOf(state)] as Predicate;
  const add = (state: Predicate, clause: Clause): void => {
    twinOf(state).clauses = [...twinOf(state).clauses, clause];
  };
  const ends = new Map<string, Clause>();
  for (const { state, clause, origin } of rulesOf(walk)) {
    const far = farColumns.map((column) => variableLike(column));
    const withFar = (slots: readonly Slot[]): Term[] =>
      omitting(slots, passengers).toSpliced(1, 0, ...far) as Term[];
    if (state === target) {
      const end = omitting(clause.head, passengers).map((term, place) =>
        isVariable(term) ? (far[place] as Term) : term,
      );
      const sources = rulesOf(walk).find((rule) => rule.origin)?.clause.sources ?? clause.sources;
      ends.set(JSON.stringify(end), { head: [end[0] as Term, ...end, ...end.slice(1)], goals: [], sources });
    }
    if (!origin) continue;
    const goals = [atomOf(twinOf(state), withFar(clause.head)), ...without(clause.goals, [origin])];
    add(origin.predicate, { head: withFar(origin.args), goals, sources: clause.sources });
  }
  for (const end of ends.values()) add(target, end);
  return states;
}

function keepsValues(walk: Walk): boolean {
  return rulesOf(walk).every(
    ({ state, clause, origin }) =>
      !state.columns.some(({ uncertain }) => uncertain) &&
      (!origin ||
        (origin.args.length === clause.head.length &&
          origin.args.every(
            (slot, column) => column === 0 || (isVariable(slot) && slot === clause.head[column]),
          ))),
  );
}

/** The walk with a move for each value of its counters, since arithmetic cannot be run in reverse. */
function withKnownValues(walk: Walk, passengers: readonly number[]): Walk | undefined {
  const isCounter = (column: number): boolean => column > 0 && !passengers.includes(column);
  const rules = rulesOf(walk);
  const found = new Map(
    rules.map(({ clause, origin }): [Clause, Clause[]] => [clause, origin ? [] : [folded(clause) ?? clause]]),
  );
  const waiting = rules.flatMap(({ state, clause }) =>
    (found.get(clause) ?? []).map(({ head }) => ({ state, head })),
  );
  const seen = new Set<string>();
  for (const { state, head } of waiting) {
    const values = head.filter((_, column) => isCounter(column));
    if (values.some(isVariable) || seen.size > MOST_VALUES) return undefined;
    const key = JSON.stringify([walk.indexOf(state), values]);
    if (seen.has(key)) continue;
    seen.add(key);
    for (const { state: next, clause, origin } of rules) {
      if (origin?.predicate !== state) continue;
      const counters = origin.args.map((slot, column) => (isCounter(column) ? slot : undefined));
      const fixed = withArguments(
        clause,
        origin,
        origin.args.map((slot, column) => (isCounter(column) ? head[column] : slot)),
      );
      const move = folded({ ...fixed, goals: [...fixed.goals, ...bindings(counters, head)] });
      if (!move || !originOf(walk, move)) continue;
      found.get(clause)?.push(move);
      waiting.push({ state: next, head: move.head });
    }
  }
  return rebuilt(
    walk,
    ({ columns }) => columns.map((column) => ({ ...column, uncertain: false })),
    ({ clause }) => found.get(clause) ?? [],
  );
}

/** The clause with what its constants settle worked out, or nothing if it cannot hold. */
function folded(original: Clause): Clause | undefined {
  const clause = simplify(original);
  for (const goal of clause?.goals ?? []) {
    const settled = clause && withResultOf(goal, clause);
    if (settled) return folded(settled);
  }
  return clause;
}

function withResultOf(goal: Goal, clause: Clause): Clause | undefined {
  const goals = without(clause.goals, [goal]);
  if (isPositive(goal) && goal.predicate.strategy.kind === "facts") {
    const [only, ...others] = goal.predicate.clauses;
    return only && others.length === 0
      ? { ...clause, goals: [...goals, ...bindings(goal.args, only.head)] }
      : undefined;
  }
  if (goal.kind !== "apply" || goal.callee.kind !== "builtin" || goal.callee.operation.family !== "operators")
    return undefined;
  const [result, ...inputs] = goal.args;
  const values = inputs.flatMap((slot) => (slot?.kind === "constant" ? [slot.value] : []));
  if (!isVariable(result) || values.length < inputs.length) return undefined;
  const value: unknown = Reflect.apply(
    Reflect.get(operators, goal.callee.operation.exportName),
    undefined,
    values,
  );
  if (typeof value !== "number" && typeof value !== "string") return undefined;
  return mapTerms({ ...clause, goals }, (variable) =>
    variable === result ? { kind: "constant", value, type: result.type } : variable,
  );
}
