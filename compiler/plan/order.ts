// Orders a clause's goals greedily: the cheapest that can run comes next.
import { isInAncestry, linksIn, placesOf } from "../analysis/ancestry.ts";
import {
  type AtomGoal,
  type Goal,
  isFallible,
  isReady,
  isVariable,
  reads,
  type Slot,
  type Term,
  type Variable,
  variablesIn,
} from "../analysis/clause.ts";
import { readsNoMessage } from "../analysis/locality.ts";
import { inputsOf } from "../rewrite/choices.ts";
import { type Choice, chooseRead, isBoundIn, type Join, namedMessageOf, neededArguments } from "./access.ts";
import { CATCH_UP, goalEstimate, scoreOf } from "./estimates.ts";
import type { Estimate, Step } from "./plan.ts";
import { isCostly, isMereCall, isViewAtom } from "./views.ts";

/** Keeps the estimates of long chains of helpers finite. */
const HUGE = 1e15;
/** Of two long loops, the one that gives the head goes outside, so that the other stops at a first witness. */
const HEAD_FIRST = 0.25;

/** `recent` is the atom that reads a recursion's last round, and so comes first. */
export function orderGoals(start: Join, recent?: AtomGoal): Estimate & { readonly steps: Step[] } {
  const bound = new Set(start.bound);
  let remaining = withoutDeadGoals(start.remaining, [...start.result, ...bound]);
  const steps: Step[] = [];
  let cost = 1;
  let rows = 1;
  while (remaining.length > 0) {
    remaining = remaining.flatMap((goal) =>
      isBetterInline(goal, { ...start, bound, remaining }) ? goal.members : [goal],
    );
    const join = { ...start, bound, remaining };
    const choice = recent && steps.length === 0 ? readRecent(recent, join) : cheapest(join);
    steps.push(choice.step);
    for (const variable of variablesIn([choice.step.kind === "read" ? choice.step.atom : choice.step]))
      bound.add(variable);
    remaining = remaining.filter((goal) => !choice.settles.includes(goal));
    // Tests are guessed to pass, or a few of them would hide the cost of a scan behind them.
    cost = Math.min(HUGE, cost + Math.max(1, rows) * choice.cost);
    rows = Math.min(HUGE, Math.max(0.5, rows * choice.rows));
  }
  return { steps, cost, rows };
}

function cheapest(join: Join): Choice {
  const choices = join.remaining
    .filter((goal) => isReady(goal, join.bound) && hasInputs(goal, join))
    .map((goal) => choiceFor(goal, join));
  if (choices.length === 0) throw new Error("no goal of the rule can run");
  const score = (choice: Choice): number => scoreOf(choice) * (settlesResult(choice, join) ? HEAD_FIRST : 1);
  const bestOf = (some: readonly Choice[]): Choice =>
    some.reduce((best, choice) => (score(choice) < score(best) ? choice : best));
  const best = bestOf(choices);
  const narrowing = choices.filter((choice) => givesKeyTo(best, choice, join));
  return narrowing.length > 0 ? bestOf(narrowing) : best;
}

/** However costly a helper on the request is, it goes before a search of the session that it can narrow. */
function givesKeyTo({ step: search }: Choice, { step }: Choice, { remaining, bound }: Join): boolean {
  if (search.kind !== "read" || search.atom.predicate.strategy.kind !== "view" || search.given.includes(0))
    return false;
  if (step.kind !== "read" || step.access.kind !== "call" || !readsNoMessage(step.atom.predicate))
    return false;
  const mustAgree = (left: Slot, right: Slot): boolean =>
    left === right ||
    remaining.some(({ kind, args }) => kind === "agree" && args.includes(left) && args.includes(right));
  return variablesIn([step.atom]).some(
    (key) => !bound.has(key) && search.atom.args.some((slot) => slot && mustAgree(key, slot)),
  );
}

function hasInputs(goal: Goal, join: Join): boolean {
  return (
    goal.kind !== "atom" ||
    goal.args.slice(0, inputsOf(goal.predicate)).every((slot) => isBoundIn(join, slot))
  );
}

function settlesResult({ step, rows }: Choice, { result, bound }: Join): boolean {
  const open = result.filter((term) => isVariable(term) && !bound.has(term));
  return (
    step.kind === "read" &&
    rows > 100 &&
    open.length > 0 &&
    open.every((term) => step.atom.args.includes(term))
  );
}

function choiceFor(goal: Goal, join: Join): Choice {
  if (goal.kind === "atom") {
    const probe = loneProbe(goal, join);
    const isNamed = isViewAtom(goal) && namedMessageOf(goal, join);
    if (!probe) return (!isNamed && join.strategies.read(goal, join)) || chooseRead(goal, join);
    const step: Step = {
      kind: "read",
      atom: { ...goal, args: [] },
      access: { kind: "ancestors", orCurrent: reads(probe, "InContext") },
      given: [],
    };
    return { step, cost: CATCH_UP, rows: 0.5, settles: [goal, probe] };
  }
  if (goal.kind !== "fold") return { step: goal, ...goalEstimate(goal, join.bound), settles: [goal] };
  const columns = goal.predicate.columns.map((_, column) => column);
  const [bound, outputs] = [columns.slice(0, goal.outer), columns.slice(goal.outer)];
  const procedure = join.procedureFor({ predicate: goal.predicate, bound, outputs, form: "rows" });
  const step = join.strategies.fold({ ...goal, procedure }, join) ?? { ...goal, procedure };
  return { step, cost: step.procedure.cost + step.procedure.rows, rows: 1, settles: [goal] };
}

function readRecent(atom: AtomGoal, join: Join): Choice {
  const args = neededArguments(atom, join, [atom]);
  const step: Step = { kind: "read", atom: { ...atom, args }, access: { kind: "recent" }, given: [] };
  return { step, cost: 1, rows: 1, settles: [atom] };
}

/** The probe of a view's message, if the rule asks nothing of the view but that some ancestor has a row. */
function loneProbe(goal: Goal, join: Join): Goal | undefined {
  if (!isViewAtom(goal)) return undefined;
  const probe = join.remaining.find((other) => isInAncestry(other) && other.args[0] === goal.args[0]);
  return probe && neededArguments(goal, join, [goal, probe]).every((slot) => !slot) ? probe : undefined;
}

function isBetterInline(goal: Goal, join: Join): goal is Goal & { readonly members: readonly Goal[] } {
  if (!isViewAtom(goal) || loneProbe(goal, join)) return false;
  if (join.bound.has(goal.args[0] as Variable)) return !isCostly(goal.predicate);
  return isMereCall(goal) && !join.isFolded && !isPlaced(goal, join.remaining);
}

/** Whether the rule asks where the view's message lies, which a strategy can answer only from a view. */
function isPlaced(view: AtomGoal, goals: readonly Goal[]): boolean {
  const [id] = view.args;
  const placesIt = (goal: Goal): boolean =>
    goal.kind === "atom" &&
    goal.args.includes(id) &&
    (isInAncestry(goal) || (goal.negated && !goal.predicate.anchor));
  const isLinked = linksIn(goals).some(({ earlier, later }) => id === earlier || id === later);
  return isLinked || goals.some(placesIt) || placesOf(id, [view]).length > 0;
}

/** Drops computations that cannot fail and whose result nobody reads. */
function withoutDeadGoals(goals: readonly Goal[], kept: readonly Term[]): readonly Goal[] {
  const dead = goals.find((goal) => {
    const computes = goal.kind === "construct" || (goal.kind === "apply" && goal.callee.kind === "builtin");
    const [result] = goal.args;
    if (!computes || isFallible(goal) || !isVariable(result) || kept.includes(result)) return false;
    return variablesIn(goals).filter((variable) => variable === result).length === 1;
  });
  return dead
    ? withoutDeadGoals(
        goals.filter((goal) => goal !== dead),
        kept,
      )
    : goals;
}
