// What a predicate depends on, and whether it speaks of one message at a time.
import { type Link, linkedTo, linksIn, scopeOf } from "./ancestry.ts";
import { isBounded } from "./bounded.ts";
import {
  type Anchor,
  type Clause,
  type Goal,
  inputChoices,
  isPositive,
  isReady,
  isUncertain,
  isVariable,
  Level,
  type Predicate,
  type Primitive,
  predicatesIn,
  type Slot,
  sharedBy,
  suppliedName,
  type Variable,
  variablesIn,
} from "./clause.ts";

export function levelOf(clauses: readonly Clause[], within: readonly Predicate[] = []): number {
  let level: number = Level.constant;
  for (const { goals } of clauses) {
    for (const read of predicatesIn(goals)) if (!within.includes(read)) level = Math.max(level, read.level);
  }
  return level;
}

const ofTheRequest: readonly Primitive[] = ["Actions", "ActionMetadata", "Now"];
const requestOnly = new WeakMap<Predicate, boolean>();

/** Whether it reads no message, so that its cost has nothing to do with the length of the session. */
export function readsNoMessage(predicate: Predicate): boolean {
  const { strategy, level, clauses } = predicate;
  if (strategy.kind === "supplied") return level < Level.check || ofTheRequest.includes(strategy.name);
  if (strategy.kind !== "demand") return level < Level.check;
  const answer =
    requestOnly.get(predicate) ?? clauses.every(({ goals }) => predicatesIn(goals).every(readsNoMessage));
  requestOnly.set(predicate, answer);
  return answer;
}

/** That a message has some input is a fact of that message, although edges in general are not. */
export function anchorIn(goal: Goal): Anchor | undefined {
  if (goal.kind !== "atom") return undefined;
  const name = suppliedName(goal.predicate);
  const [later, earlier] =
    name === "DependsOn" ? [0, 1] : name?.startsWith("Edge") && name !== "EdgeData" ? [1, 0] : [];
  if (later === undefined || earlier === undefined) return goal.predicate.anchor;
  return goal.args[later] && !goal.args[earlier]
    ? { column: later, level: Level.constant, many: [] }
    : undefined;
}

/** The message that an atom speaks of, if it speaks of one alone. */
export function subjectOf(goal: Goal): Slot {
  const anchor = anchorIn(goal);
  return anchor && goal.args[anchor.column];
}

/** What the goal depends on beyond the message `id`. */
export function levelBeyond(goal: Goal, id: Slot): number {
  if (!("predicate" in goal)) return Level.constant;
  return id && subjectOf(goal) === id ? (anchorIn(goal) as Anchor).level : goal.predicate.level;
}

/** What the goal depends on beyond these messages and the links between them. */
export function levelAmong(goal: Goal, messages: ReadonlySet<Slot>, links: readonly Link[]): number {
  if (links.some((link) => link.goals.includes(goal) && messages.has(link.later))) return Level.constant;
  const subject = subjectOf(goal);
  return levelBeyond(goal, messages.has(subject) ? subject : undefined);
}

/** Whether the goals hold only if `id` is the ID of a message. */
export function isMessage(id: Slot, goals: readonly Goal[]): boolean {
  if (!isVariable(id) || isUncertain(id)) return false;
  const isLinked = linksIn(goals).some(({ earlier, later }) => id === earlier || id === later);
  return (
    isLinked ||
    goals.some((goal) => isPositive(goal) && (scopeOf(goal) ? goal.args[0] : subjectOf(goal)) === id)
  );
}

/** The links that cost a message one look-up. Its inputs, by contrast, may be its whole history. */
function quickLinksIn({ goals, head }: Pick<Clause, "head" | "goals">): Link[] {
  return linksIn(goals, head).filter(({ kind }) => kind !== "input");
}

function anchorAt(clauses: readonly Clause[], column: number): Anchor | undefined {
  let level: number = Level.constant;
  const many = new Set<number>();
  for (const clause of clauses) {
    const { head, goals } = clause;
    const id = head[column];
    if (!isMessage(id, goals)) return undefined;
    const links = quickLinksIn(clause);
    const messages = linkedTo(id, links);
    level = Math.max(level, ...goals.map((goal) => levelAmong(goal, messages, links)));
    if (level === Level.check) return undefined;
    const own = new Set([id, ...variablesIn(settledBy(goals, [id], { level, unconnected: true }))]);
    for (const [place, term] of head.entries())
      if (!own.has(term) && !isBounded(term, goals)) many.add(place);
  }
  return { column, level, many: [...many] };
}

export function anchorOf({ columns, clauses }: Predicate): Anchor | undefined {
  for (const [column, { uncertain, type }] of columns.entries()) {
    const anchor = type === "symbol" && !uncertain ? anchorAt(clauses, column) : undefined;
    if (anchor) return anchor;
  }
  return undefined;
}

export interface Reach {
  /** The most that a goal may depend on besides. By default, what lasts for the session. */
  readonly level?: number;
  /** If given, the messages that these lead back to count too, and so do goals with many rows a message. */
  readonly links?: readonly Link[];
  /** Also takes the goals that share no variable with the others. */
  readonly unconnected?: boolean;
}

/** The goals, in their order, that the given values and constants settle between them. */
export function settledBy(goals: readonly Goal[], given: readonly Slot[], reach: Reach = {}): Goal[] {
  const { level = Level.session, links, unconnected } = reach;
  const messages = new Set(given.flatMap((id) => [...linkedTo(id, links ?? [])]));
  const eligible = goals.filter((goal) => levelAmong(goal, messages, links ?? []) <= level);
  const members = new Set<Goal>();
  const known = new Set(given.filter(isVariable));
  const suppliers = suppliersIn(eligible.filter((goal) => levelBeyond(goal, undefined) <= level));
  const isAvailable = (slot: Slot): boolean => !isVariable(slot) || known.has(slot) || suppliers.has(slot);
  const inputsOf = (goal: Goal): (readonly Slot[])[] => {
    const many = isPositive(goal) && !links ? anchorIn(goal)?.many : undefined;
    return many ? [many.map((column) => goal.args[column])] : inputChoices(goal);
  };
  const admit = (goal: Goal): void => {
    const isKnown = (slot: Slot): boolean => !isVariable(slot) || known.has(slot);
    const choices = inputsOf(goal);
    const missing = choices.some((inputs) => inputs.every(isKnown))
      ? []
      : (choices.find((inputs) => inputs.every(isAvailable)) ?? []);
    for (const each of [
      ...missing.filter(isVariable).flatMap((variable) => suppliers.get(variable) ?? []),
      goal,
    ]) {
      members.add(each);
      for (const variable of variablesIn([each])) known.add(variable);
    }
  };
  const joins = (goal: Goal): boolean =>
    !members.has(goal) &&
    (unconnected || goal.args.some((slot) => isVariable(slot) && known.has(slot))) &&
    inputsOf(goal).some((inputs) => inputs.every(isAvailable));
  // What speaks of the messages goes first, so that no supplier stands in for a value that they give.
  const next = (): Goal | undefined =>
    eligible.find((goal) => isPositive(goal) && messages.has(subjectOf(goal)) && joins(goal)) ??
    eligible.find(joins);
  for (let goal = next(); goal; goal = next()) admit(goal);
  return goals.filter((goal) => members.has(goal));
}

/** For each variable that constants alone can bind, the goals that bind it. */
function suppliersIn(goals: readonly Goal[]): Map<Variable, Goal[]> {
  const suppliers = new Map<Variable, Goal[]>();
  const bound = new Set<Variable>();
  const supplies = (goal: Goal): boolean =>
    isReady(goal, bound) && variablesIn([goal]).some((variable) => !bound.has(variable));
  for (let next = goals.find(supplies); next; next = goals.find(supplies)) {
    const own = variablesIn([next]);
    const chain = [...new Set(own.flatMap((variable) => suppliers.get(variable) ?? [])), next];
    for (const variable of own.filter((other) => !bound.has(other))) {
      suppliers.set(variable, chain);
      bound.add(variable);
    }
  }
  return suppliers;
}

/**
 * The goals that can be worked out once for the message `id`. Those about its past are among them only if
 * they merely test it, since otherwise each message would have rows for all its ancestors.
 */
export function goalsAbout(id: Variable, clause: Pick<Clause, "head" | "goals">): Goal[] {
  const own = settledBy(clause.goals, [id]);
  const withPast = settledBy(clause.goals, [id], { links: quickLinksIn(clause) });
  if (withPast.length === own.length) return own;
  const known = new Set([id, ...variablesIn(own)]);
  return sharedBy(withPast, clause).every((variable) => known.has(variable)) ? withPast : own;
}

/** Whether the goal finds messages by itself, with a few rows for each. */
export function listsMessages(goal: Goal): boolean {
  const anchor = isPositive(goal) ? anchorIn(goal) : undefined;
  return (
    !!anchor && anchor.level <= Level.session && !anchor.many.some((column) => isVariable(goal.args[column]))
  );
}
