// Removes what a clause says twice, and settles what its constants decide.
import type { Comparison } from "../../grammar/tree.ts";
import { compareSymbols } from "../../stdlib/functors/operators.ts";
import {
  type Clause,
  type Goal,
  isPositive,
  isUncertain,
  isVariable,
  mapTerms,
  type Primitive,
  reads,
  type Slot,
  sameTerm,
  suppliedName,
  type Term,
  variablesIn,
} from "../analysis/clause.ts";
import type { Callee, Constant } from "../core/program.ts";

/** Their first column determines the others. */
const functional: ReadonlySet<Primitive | undefined> = new Set<Primitive>([
  "SentMessage",
  "ToolResult",
  "ToolStarted",
  "ToolFailed",
  "MessageMetadata",
  "MessagePlace",
  "Actions",
]);

/** `undefined` if the clause can never hold. */
export function simplify(original: Clause): Clause | undefined {
  if (original.goals.length === 0) return original;
  let clause = original;
  for (let place = 0; place < clause.goals.length; ) {
    const next = simplifyGoal(clause, clause.goals[place] as Goal);
    if (!next) return undefined;
    if (next === clause) place++;
    clause = next;
  }
  const trimmed = withWildcards(clause);
  return trimmed === original ? original : simplify(trimmed);
}

function simplifyGoal(clause: Clause, goal: Goal): Clause | undefined {
  const truth = truthOf(goal);
  if (truth !== undefined) return truth ? replace(clause, goal, []) : undefined;
  const [first, second] = goal.args;
  const equates =
    goal.kind === "agree" ? !goal.args.some(isUncertain) : goal.kind === "meet" && goal.args.length === 2;
  if (equates) {
    // What is given a value that is always known is itself always known.
    const [stays, goes] = goal.kind === "meet" && !isUncertain(second) ? [second, first] : [first, second];
    return unify(replace(clause, goal, []), stays as Term, goes as Term, goal.kind === "meet");
  }
  for (const other of clause.goals) {
    if (other === goal) continue;
    if (subsumes(other, goal)) return replace(clause, goal, []);
    if (!determinedAlike(goal, other)) continue;
    if (goal.kind === "construct" && other.kind === "construct" && goal.branch !== other.branch)
      return undefined;
    return merge(clause, goal, other);
  }
  return clause;
}

function truthOf(goal: Goal): boolean | undefined {
  const [left, right] = goal.args;
  if (goal.kind === "construct") return left?.kind === "constant" ? false : undefined;
  if (goal.kind === "compare" || goal.kind === "agree") {
    if (goal.kind === "agree" && left === right) return true;
    if (goal.kind === "compare" && left === right && !isUncertain(left)) return holdsOf(goal.operator, 0, 0);
    if (left?.kind !== "constant" || right?.kind !== "constant") return undefined;
    return holdsOf(goal.kind === "agree" ? "=" : goal.operator, left.value, right.value);
  }
  if (goal.kind !== "atom" || goal.predicate.strategy.kind !== "facts") return undefined;
  const fits = ({ head }: Clause): boolean =>
    goal.args.every((slot, column) => slot?.kind !== "constant" || sameTerm(slot, head[column]));
  if (!goal.predicate.clauses.some(fits)) return goal.negated;
  return goal.args.some(isVariable) ? undefined : !goal.negated;
}

export function holdsOf(operator: Comparison, left: Constant["value"], right: Constant["value"]): boolean {
  if (operator === "=" || operator === "!=") return (left === right) === (operator === "=");
  const order =
    typeof left === "string" ? compareSymbols(left, right as string) : (left as number) - (right as number);
  return { "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0 }[operator];
}

function replace(clause: Clause, goal: Goal, goals: readonly Goal[]): Clause {
  const place = clause.goals.indexOf(goal);
  return { ...clause, goals: clause.goals.toSpliced(place, 1, ...goals) };
}

/** Of two variables the first stays, unless the second stands in the head and so names the result better. */
function unify(clause: Clause, first: Term, second: Term, keepFirst: boolean): Clause {
  const keepSecond = !isVariable(second) || (isVariable(first) && !keepFirst && clause.head.includes(second));
  const [gone, kept] = keepSecond ? [first, second] : [second, first];
  return mapTerms(clause, (variable) => (variable === gone ? kept : variable));
}

function subsumes(general: Goal, goal: Goal): boolean {
  if (!isPositive(general) || !isPositive(goal) || general.predicate !== goal.predicate) return false;
  return goal.args.every((slot, column) => !slot || sameTerm(slot, general.args[column]));
}

/** Whether the two goals are given the same inputs, and so must have the same outputs. */
function determinedAlike(goal: Goal, other: Goal): boolean {
  if (goal.kind === "apply" && other.kind === "apply") {
    const sameInputs = goal.args.every((slot, place) => place === 0 || sameTerm(slot, other.args[place]));
    return sameInputs && goal.args.length === other.args.length && sameFunction(goal.callee, other.callee);
  }
  if (!goal.args[0] || !sameTerm(goal.args[0], other.args[0])) return false;
  if (goal.kind === "construct" && other.kind === "construct") {
    return goal.direction === "either" && other.direction === "either";
  }
  const name = isPositive(goal) ? suppliedName(goal.predicate) : undefined;
  return functional.has(name) && reads(other, name as Primitive);
}

function sameFunction(callee: Callee, other: Callee): boolean {
  if (callee.kind === "custom") return other.kind === "custom" && callee.functor === other.functor;
  if (callee.kind !== "builtin" || other.kind !== "builtin") return false;
  return callee.operation.exportName === other.operation.exportName;
}

function merge(clause: Clause, goal: Goal, other: Goal): Clause {
  // Once a helper is folded in, the caller's copy of an operation may still be marked as one that can be unknown.
  if (isUncertain(goal.args[0]) && isVariable(other.args[0]) && !isUncertain(other.args[0]))
    return merge(clause, other, goal);
  const links = goal.args.flatMap((slot, place): Goal[] => {
    const twin = other.args[place];
    if (!slot || !twin || sameTerm(slot, twin)) return [];
    return [isUncertain(twin) ? { kind: "meet", args: [twin, slot] } : { kind: "agree", args: [slot, twin] }];
  });
  const merged = { ...goal, args: goal.args.map((slot, place) => slot ?? other.args[place]) };
  return replace(replace(clause, other, []), goal, [merged, ...links]);
}

/** A variable that stands only once, where it is bound, is a wildcard. */
function withWildcards(clause: Clause): Clause {
  const counts = new Map<Slot, number>();
  for (const term of [...clause.head, ...variablesIn(clause.goals)])
    counts.set(term, (counts.get(term) ?? 0) + 1);
  let changed = false;
  const goals = clause.goals.map((goal) => {
    if (!isPositive(goal) && goal.kind !== "construct") return goal;
    const isUnused = (slot: Slot, place: number): boolean =>
      isVariable(slot) && counts.get(slot) === 1 && (goal.kind === "atom" || place > 0);
    changed ||= goal.args.some(isUnused);
    return { ...goal, args: goal.args.map((slot, place) => (isUnused(slot, place) ? undefined : slot)) };
  });
  return changed ? { ...clause, goals } : clause;
}
