// Fits a forward walk to one caller, so that each message keeps only what that caller reads.
import { isInAncestry, linksIn, scopeGoalsOn, scopeOf } from "../../analysis/ancestry.ts";
import { isBoundedColumn } from "../../analysis/bounded.ts";
import {
  type AtomGoal,
  atomOf,
  bindings,
  type Clause,
  type Goal,
  isVariable,
  Level,
  type Predicate,
  reads,
  renamed,
  type Slot,
  type Term,
  type Variable,
  variableLike,
  variablesIn,
  without,
} from "../../analysis/clause.ts";
import { settledBy } from "../../analysis/locality.ts";
import type { Helpers } from "../../rewrite/helpers.ts";
import { simplify } from "../../rewrite/simplify.ts";
import {
  messagesIn,
  omitting,
  passengersOf,
  type Rule,
  rebuilt,
  rulesOf,
  steadyColumnsOf,
  type Walk,
  withArguments,
} from "./automaton.ts";
import { isSwitch } from "./recognise.ts";

/** One way for the caller's atom to hold: this atom of the walk, which is not among the caller's goals. */
export interface Reading {
  readonly walk: Walk;
  readonly atom: AtomGoal;
  readonly caller: Clause;
}

/** Readings whose walks depend on no check, and so can be flows. */
export function fitted(reading: Reading, helpers: Helpers): Reading[] | undefined {
  const { narrow, carried } = narrowed(reading);
  const readings = withoutScope(narrow, helpers)?.map((each) => withoutRequest(each, carried));
  return readings?.every((each) => each !== undefined) ? readings.flat() : undefined;
}

/** Passengers with few values stay, so that the callers of a walk can share one flow. */
export function unboundedPassengersOf(walk: Walk): number[] {
  return passengersOf(walk).filter((column) => !walk.every((state) => isBoundedColumn(state, column)));
}

/** Puts new passengers after the other columns, in place of the old. */
function withPassengers(
  walk: Walk,
  old: readonly number[],
  added: readonly Variable[],
  startOf: (rule: Rule) => Clause | undefined,
): Walk {
  return rebuilt(
    walk,
    ({ columns }) => [...omitting(columns, old), ...added],
    (rule) => {
      const { clause, origin } = rule;
      if (!origin) return [startOf(rule) ?? []].flat();
      const own = added.map((variable) => ({ ...variable }));
      const moved = withArguments(clause, origin, [...omitting(origin.args, old), ...own]);
      return [{ ...moved, head: [...omitting(clause.head, old), ...own] }];
    },
  );
}

/**
 * Moves what the caller asks of the passengers to the starts. Then only the values that it reads besides
 * need travel, and often there are none. Their number is `carried`.
 */
function narrowed({ walk, atom, caller }: Reading): { narrow: Reading; carried: number } {
  const passengers = unboundedPassengersOf(walk);
  const kept = omitting(atom.args, passengers);
  const [message] = kept;
  // The moves read these, so they must travel. What the caller asks of them can still be asked at the starts.
  const isSingle = (slot: Slot): boolean =>
    isVariable(slot) && atom.args.indexOf(slot) === atom.args.lastIndexOf(slot);
  const watched = omitting([...atom.args.keys()], passengers).filter(
    (column) =>
      steadyColumnsOf(walk).includes(column) &&
      isSingle(atom.args[column]) &&
      !isBoundedColumn(atom.predicate, column),
  );
  const columns = [...passengers, ...watched];
  const far = columns.map((column) => atom.args[column]);
  const near = omitting(atom.args, columns);
  const given = far.filter(isVariable).filter((variable) => !near.includes(variable));
  const candidates = caller.goals.filter(
    (goal) => !goal.args.some((slot) => isVariable(slot) && near.includes(slot)),
  );
  const isScoped = scopeGoalsOn(message, caller.goals).length > 0;
  const moved = [
    ...settledBy(candidates, given),
    ...(isScoped ? given.flatMap((variable) => scopeGoalsOn(variable, candidates).filter(isInAncestry)) : []),
  ];
  const goals = without(caller.goals, moved);
  const readLater = new Set([...caller.head, ...kept, ...variablesIn(goals)]);
  const wanted = [...new Set([...far.filter(isVariable), ...variablesIn(moved)])].filter(
    (variable) => readLater.has(variable) && !watched.some((column) => atom.args[column] === variable),
  );
  const narrow = withPassengers(walk, passengers, wanted, ({ clause }) => {
    const { head, goals: own, sources } = renamed(clause);
    const links = bindings(
      far,
      columns.map((column) => head[column] as Term),
    );
    const [source, ...folded] = new Set([...sources, ...(moved.length > 0 ? caller.sources : [])]);
    return simplify({
      head: [...omitting(head, passengers), ...wanted],
      goals: [...own, ...moved, ...links],
      sources: [source ?? sources[0], ...folded],
    });
  });
  const state = narrow[walk.indexOf(atom.predicate)] as Predicate;
  return {
    narrow: { walk: narrow, atom: atomOf(state, [...kept, ...wanted]), caller: { ...caller, goals } },
    carried: wanted.length,
  };
}

function scopeGoalsIn(clause: Clause): Goal[] {
  const messages = messagesIn(clause.head[0], clause);
  return clause.goals.filter((goal) => isInAncestry(goal) && messages.has(goal.args[0]));
}

/**
 * A walk that is read in context has only ancestors of the check on its way, so it need not ask. Only the
 * message at which it is read may be none, and for that case each state gets a twin.
 */
function withoutScope(reading: Reading, helpers: Helpers): Reading[] | undefined {
  const { walk, atom, caller } = reading;
  const rules = rulesOf(walk);
  const scopes = scopeGoalsOn(atom.args[0], caller.goals).map(scopeOf);
  if (scopes.length === 0)
    return rules.some(({ clause, origin }) => origin && scopeGoalsIn(clause).length > 0)
      ? undefined
      : [reading];
  const stripped = (clause: Clause): Clause => ({
    ...clause,
    goals: without(clause.goals, scopeGoalsIn(clause)),
  });
  const needsAncestor = ({ head, goals }: Clause): boolean =>
    scopeGoalsOn(head[0], goals).some((goal) => reads(goal, "CurrentAncestor"));
  const free = rebuilt(
    walk,
    ({ columns }) => columns,
    ({ clause }) => [stripped(clause)],
  );
  const place = walk.indexOf(atom.predicate);
  const at = (states: Walk): AtomGoal => ({ ...atom, predicate: states[place] as Predicate });
  if (scopes.includes("ancestors") || !rules.some(({ clause }) => needsAncestor(clause)))
    return [{ walk: free, atom: at(free), caller }];

  const last = rebuilt(
    walk,
    ({ columns }) => columns,
    ({ clause, origin }) => {
      if (needsAncestor(clause)) return [];
      const own = stripped(clause);
      if (!origin || origin.args[0] === clause.head[0]) return [own];
      const before = { ...origin, predicate: free[walk.indexOf(origin.predicate)] as Predicate };
      return [{ ...own, goals: own.goals.map((goal) => (goal === origin ? before : goal)) }];
    },
  );
  const isAncestor = atomOf(helpers.primitive("CurrentAncestor"), [atom.args[0]]);
  const both = [...free, ...last];
  return [
    { walk: both, atom: at(last), caller },
    { walk: both, atom: at(free), caller: { ...caller, goals: [...caller.goals, isAncestor] } },
  ];
}

/** The goals of a start that depend on more than its message and the past of that. */
function requestGoalsIn(clause: Clause): Goal[] {
  const { head, goals } = clause;
  return without(
    goals,
    settledBy(goals, [head[0]], { level: Level.metadata, links: linksIn(goals, head), unconnected: true }),
  );
}

/**
 * A walk is the union of the walks from each of its starts. One that reads the request gets a walk of its own,
 * which carries what that part needs to the caller. The last `carried` columns are passengers.
 */
function withoutRequest({ walk: switched, atom, caller }: Reading, carried: number): Reading[] | undefined {
  const isStart = ({ origin }: Rule): boolean => !origin;
  const isSame = (goal: Goal) => (other: Goal) =>
    goal.kind === "atom" &&
    other.kind === "atom" &&
    goal.predicate === other.predicate &&
    goal.negated === other.negated;
  // What every start has tested for the whole check, no move need test again.
  const switches = rulesOf(switched).flatMap(({ clause, origin }) =>
    origin ? clause.goals.filter(isSwitch) : [],
  );
  if (
    !rulesOf(switched)
      .filter(isStart)
      .every(({ clause }) => switches.every((goal) => clause.goals.some(isSame(goal))))
  )
    return undefined;
  const walk = rebuilt(
    switched,
    ({ columns }) => columns,
    ({ clause }) => [{ ...clause, goals: without(clause.goals, switches) }],
  );
  const place = switched.indexOf(atom.predicate);
  const starts = rulesOf(walk).filter(isStart);
  const binds = (goals: readonly Goal[], [message, ...terms]: readonly Slot[]): boolean =>
    terms.every((term) => !isVariable(term) || term === message || variablesIn(goals).includes(term));
  if (!starts.every(({ clause }) => binds(clause.goals, clause.head))) return undefined;

  const apart = starts.filter(({ clause }) => requestGoalsIn(clause).length > 0);
  const isApart = ({ clause }: Rule): boolean => apart.some((start) => start.clause === clause);
  const shared = rebuilt(
    walk,
    ({ columns }) => columns,
    (rule) => (isApart(rule) ? [] : [rule.clause]),
  );
  const readings: Reading[] =
    apart.length < starts.length
      ? [{ walk: shared, atom: { ...atom, predicate: shared[place] as Predicate }, caller }]
      : [];
  const split = <Item>(items: readonly Item[]): [Item[], Item[]] => [
    items.slice(0, items.length - carried),
    items.slice(items.length - carried),
  ];
  for (const start of apart) {
    const clause = renamed(start.clause);
    const request = requestGoalsIn(clause);
    const local = without(clause.goals, request);
    const [head, passengers] = split(clause.head);
    if (!binds(local, head)) return undefined;
    const needed = new Set([...passengers, ...variablesIn(request)]);
    const handed = [...new Set([head[0] as Variable, ...variablesIn(local)])].filter((variable) =>
      needed.has(variable),
    );
    const cut = rebuilt(
      walk,
      ({ columns }) => split(columns)[0],
      (rule) => {
        const { clause: own, origin } = rule;
        if (origin)
          return [{ ...withArguments(own, origin, split(origin.args)[0]), head: split(own.head)[0] }];
        return own === start.clause ? [own] : [];
      },
    );
    const own = withPassengers(
      cut,
      [],
      handed.map((variable) => variableLike(variable, variable.uncertain)),
      () => ({
        ...clause,
        head: [...head, ...handed],
        goals: local,
      }),
    );
    const [args, wanted] = split(atom.args);
    readings.push({
      walk: own,
      atom: atomOf(own[place] as Predicate, [...args, ...handed]),
      caller: { ...caller, goals: [...caller.goals, ...request, ...bindings(wanted, passengers)] },
    });
  }
  return readings;
}
