// Folds a helper's rules into its caller where that lets the planner see a probe, a flow or a key.
import {
  type AtomGoal,
  type Clause,
  type Goal,
  isPositive,
  isUncertain,
  isVariable,
  Level,
  mapTerms,
  type Predicate,
  reads,
  suppliedName,
  type Term,
  type Variable,
} from "./clause.ts";
import { subjectOf } from "./locality.ts";
import { simplify } from "./simplify.ts";

const MOST_CLAUSES = 8;
const MOST_GOALS = 40;
const SMALL_HELPER = { clauses: 3, goals: 4 };

export function inlineHelpers(original: Clause): Clause[] {
  const done: Clause[] = [];
  const waiting = [original];
  for (let clause = waiting.shift(); clause; clause = waiting.shift()) {
    const room = MOST_CLAUSES - done.length - waiting.length;
    const atom = clause.goals.length < MOST_GOALS ? nextToInline(clause, room) : undefined;
    if (atom) waiting.unshift(...expansions(clause, atom));
    else done.push(clause);
  }
  return done;
}

function nextToInline(clause: Clause, room: number): AtomGoal | undefined {
  const calls = clause.goals
    .filter(isPositive)
    .filter(({ predicate }) => predicate.strategy.kind === "demand" && predicate.clauses.length <= room);
  return (
    calls.find(({ predicate }) => isSmallHelper(predicate)) ??
    calls.find((atom) => hidesMessages(clause, atom))
  );
}

/** Such as `IsTool`, `CurrentDepends` or `Seen(id) :- Current(id); CurrentDepends(id)`. */
function isSmallHelper({ clauses, fallible }: Predicate): boolean {
  const isPlain = (goal: Goal): boolean => {
    if (goal.kind !== "atom") return goal.kind === "construct" || goal.kind === "compare";
    return goal.args.length === 0 || (suppliedName(goal.predicate) !== undefined && !goal.predicate.anchor);
  };
  const isSmall = ({ goals }: Clause): boolean => goals.length <= SMALL_HELPER.goals && goals.every(isPlain);
  // Splitting a rule pays only where it uncovers the ancestry.
  const isWorthSplitting = clauses.some(({ goals }) => goals.some((goal) => reads(goal, "CurrentAncestor")));
  return (
    !fallible && clauses.length <= (isWorthSplitting ? SMALL_HELPER.clauses : 1) && clauses.every(isSmall)
  );
}

/** Whether the helper lists messages that its caller, knowing no key for them, goes on to probe or to parse. */
function hidesMessages(caller: Clause, atom: AtomGoal): boolean {
  const { clauses, anchor, columns } = atom.predicate;
  const [only] = clauses;
  if (!only || clauses.length > 1 || (anchor && anchor.level <= Level.session)) return false;
  if (only.head.some((term, column) => isUncertain(term) !== columns[column]?.uncertain)) return false;
  if (!only.goals.some((goal) => isPositive(goal) && goal.predicate.anchor)) return false;
  // A caller that only passes the rows on, as a sum does, would list them a second time.
  if (caller.goals.length === 1) return true;
  const passed = new Set<unknown>(atom.args.filter(isVariable));
  const users = caller.goals.filter((goal) => goal !== atom && goal.args.some((slot) => passed.has(slot)));
  const staysLocal = (goal: Goal): boolean =>
    goal.kind !== "atom" || reads(goal, "CurrentAncestor") || passed.has(subjectOf(goal));
  const gains = (goal: Goal): boolean => goal.kind === "apply" || goal.kind === "atom";
  return users.every(staysLocal) && users.some(gains) && !caller.head.some((term) => passed.has(term));
}

function expansions(caller: Clause, atom: AtomGoal): Clause[] {
  return atom.predicate.clauses.flatMap((callee) => {
    const copies = new Map<Variable, Variable>();
    const { head, goals } = mapTerms(callee, (variable) => {
      const copy = copies.get(variable) ?? { ...variable };
      copies.set(variable, copy);
      return copy;
    });
    const links = atom.args.flatMap((slot, column): Goal[] =>
      slot ? [{ kind: isUncertain(slot) ? "meet" : "agree", args: [slot, head[column] as Term] }] : [],
    );
    const [source, ...folded] = caller.sources;
    const expanded = simplify({
      head: caller.head,
      goals: caller.goals.toSpliced(caller.goals.indexOf(atom), 1, ...goals, ...links),
      sources: [source, ...new Set([...folded, ...callee.sources])],
    });
    return expanded ?? [];
  });
}
