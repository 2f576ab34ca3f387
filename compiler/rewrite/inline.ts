// Folds a helper's rules into its caller where that lets a strategy see how messages are found.
import { isInAncestry, linksIn } from "../analysis/ancestry.ts";
import {
  type AtomGoal,
  bindings,
  type Clause,
  type Goal,
  isPositive,
  isVariable,
  Level,
  meaningOf,
  type Predicate,
  renamed,
  type Slot,
  suppliedName,
} from "../analysis/clause.ts";
import { subjectOf } from "../analysis/locality.ts";
import { isChoice } from "./choices.ts";
import { simplify } from "./simplify.ts";

const MOST_CLAUSES = 8;
const MOST_GOALS = 40;
const SMALL_HELPER = { clauses: 3, goals: 4 };

/** The body of an aggregate is `eager`: it must show its messages even if it names none. */
export function inlineHelpers(original: Clause, eager: boolean): Clause[] {
  const done: Clause[] = [];
  const waiting = [original];
  for (let clause = waiting.shift(); clause; clause = waiting.shift()) {
    const room = MOST_CLAUSES - done.length - waiting.length;
    const atom = clause.goals.length < MOST_GOALS ? nextToInline(clause, room, eager) : undefined;
    if (atom) waiting.unshift(...expansions(clause, atom));
    else done.push(clause);
  }
  return done;
}

function nextToInline(clause: Clause, room: number, eager: boolean): AtomGoal | undefined {
  const calls = clause.goals
    .filter(isPositive)
    .filter(
      ({ predicate }) =>
        predicate.strategy.kind === "demand" &&
        !predicate.isWalk &&
        !isChoice(predicate) &&
        meaningOf(predicate).length <= room,
    );
  const overMessages = calls.filter(({ predicate }) => !isAboutOneMessage(predicate));
  return (
    calls.find(({ predicate, args }) => args.length > 0 && isSmallHelper(predicate)) ??
    overMessages.find(passesPlacedMessage) ??
    overMessages.find((atom) => (eager ? readsMessages(atom.predicate) : hidesMessages(clause, atom)))
  );
}

function isAboutOneMessage({ anchor }: Predicate): boolean {
  return anchor !== undefined && anchor.level <= Level.session && anchor.many.length === 0;
}

/** Such as `IsTool`, `CurrentDepends` or `Before`. */
function isSmallHelper(predicate: Predicate): boolean {
  const clauses = meaningOf(predicate);
  const isPlain = (goal: Goal): boolean => {
    if (goal.kind !== "atom") return goal.kind === "construct" || goal.kind === "compare";
    const name = suppliedName(goal.predicate);
    return (
      goal.args.length === 0 || name === "MessagePlace" || (name !== undefined && !goal.predicate.anchor)
    );
  };
  const isSmall = ({ goals }: Clause): boolean => goals.length <= SMALL_HELPER.goals && goals.every(isPlain);
  // Splitting a rule pays only where it uncovers the ancestry.
  const isWorthSplitting = clauses.some(({ goals }) => goals.some(isInAncestry));
  return (
    !predicate.fallible &&
    clauses.length <= (isWorthSplitting ? SMALL_HELPER.clauses : 1) &&
    clauses.every(isSmall)
  );
}

/** Whether the caller takes a value of which the helper says where in the graph it lies, or came from. */
function passesPlacedMessage({ predicate, args }: AtomGoal): boolean {
  return meaningOf(predicate).some(({ head, goals }) =>
    args.some((slot, column) => isVariable(slot) && isPlaced(head[column], goals)),
  );
}

function isPlaced(term: Slot, goals: readonly Goal[]): boolean {
  if (!isVariable(term)) return false;
  const isMessage = goals.some((goal) => subjectOf(goal) === term);
  const places = (goal: Goal): boolean => {
    if (goal.kind === "fold") return isMessage && goal.args.slice(0, goal.outer).includes(term);
    if (goal.kind !== "atom" || !goal.args.includes(term)) return false;
    const { isWalk, level, anchor } = goal.predicate;
    if (level < Level.check || (anchor && anchor.many.length === 0)) return false;
    return goal.negated ? isMessage : isInAncestry(goal) || isWalk === true;
  };
  return (
    goals.some(places) || linksIn(goals).some(({ earlier, later }) => term === earlier || term === later)
  );
}

function readsMessages(predicate: Predicate): boolean {
  return meaningOf(predicate).every(({ goals }) =>
    goals.some((goal) => isPositive(goal) && goal.predicate.anchor),
  );
}

/** Whether the helper lists messages that its caller, knowing no key for them, goes on to probe or to parse. */
function hidesMessages(caller: Clause, atom: AtomGoal): boolean {
  if (meaningOf(atom.predicate).length > SMALL_HELPER.clauses || !readsMessages(atom.predicate)) return false;
  // A caller that only passes the rows on would list them a second time.
  if (caller.goals.length === 1) return meaningOf(atom.predicate).length === 1;
  const passed = new Set<unknown>(atom.args.filter(isVariable));
  const users = caller.goals.filter((goal) => goal !== atom && goal.args.some((slot) => passed.has(slot)));
  const staysLocal = (goal: Goal): boolean =>
    goal.kind !== "atom" || isInAncestry(goal) || passed.has(subjectOf(goal));
  const gains = (goal: Goal): boolean =>
    goal.kind === "apply" ||
    goal.kind === "atom" ||
    goal.kind === "compare" ||
    goal.args.some((slot) => slot?.kind === "constant");
  return users.every(staysLocal) && users.some(gains) && !caller.head.some((term) => passed.has(term));
}

/** The caller with one of the callee's rules in place of the atom. */
export function expansion(caller: Clause, atom: Goal, callee: Clause): Clause | undefined {
  const { head, goals } = renamed(callee);
  const [source, ...folded] = caller.sources;
  return simplify({
    head: caller.head,
    goals: caller.goals.toSpliced(caller.goals.indexOf(atom), 1, ...goals, ...bindings(atom.args, head)),
    sources: [source, ...new Set([...folded, ...callee.sources])],
  });
}

function expansions(caller: Clause, atom: AtomGoal): Clause[] {
  return meaningOf(atom.predicate).flatMap((callee) => expansion(caller, atom, callee) ?? []);
}
