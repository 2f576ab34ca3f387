// `@mentions` between a message and the request has no key, so it would test every candidate in each check.
// This adds a join on the keys of both sides. The message's side joins its view, which is then an index
// from words to messages, and `@mentions` tests only what the look-up finds.
import { unknownValue } from "../../stdlib/functors/mentions-index.ts";
import type { Operation } from "../../stdlib/operation.ts";
import { isInAncestry } from "../analysis/ancestry.ts";
import {
  type Clause,
  type Goal,
  isPositive,
  isReady,
  isUncertain,
  isVariable,
  Level,
  reads,
  type Slot,
  sameTerm,
  type Term,
  type Variable,
  variableLike,
  variablesIn,
} from "../analysis/clause.ts";
import { levelBeyond, subjectOf } from "../analysis/locality.ts";

const keysOfText: Operation = {
  name: "mentions",
  family: "mentions-index",
  exportName: "keysOfText",
  parameters: ["symbol"],
  result: "number",
  fallible: false,
  many: true,
};
const keysOfValue: Operation = { ...keysOfText, exportName: "keysOfValue" };

const zero: Term = { kind: "constant", value: 0, type: "unsigned" };
const one: Term = { kind: "constant", value: 1, type: "unsigned" };

export function withMentionKeys(clause: Clause): Clause {
  const joins = clause.goals.filter((goal) => needsKeys(goal, clause.goals)).flatMap(joinOnKeys);
  return joins.length > 0 ? { ...clause, goals: [...clause.goals, ...joins] } : clause;
}

function needsKeys(goal: Goal, goals: readonly Goal[]): boolean {
  if (goal.kind !== "apply" || goal.callee.kind !== "builtin") return false;
  if (goal.callee.operation.exportName !== "mentions") return false;
  const [result, ...sides] = goal.args;
  if (!mustHold(result, goals) || !sides.every(isVariable)) return false;
  return [...new Set(goals.filter(isPositive).map(subjectOf))].some((id) => {
    if (!isVariable(id) || !isOneOfMany(id, goals)) return false;
    const settled = settledBy(id, goals);
    const constant = settledBy(undefined, goals);
    const [own, ...others] = sides.filter((side) => settled.has(side));
    return own !== undefined && others.length === 0 && !constant.has(own);
  });
}

function mustHold(result: Slot, goals: readonly Goal[]): boolean {
  const requires = (goal: Goal): boolean => {
    if ((goal.kind !== "agree" && goal.kind !== "compare") || !goal.args.includes(result)) return false;
    const other = goal.args.find((side) => side !== result);
    const operator = goal.kind === "agree" ? "=" : goal.operator;
    // The result is 0 or 1 and has no sign, so a strict order against 0 holds only for 1.
    return operator === "="
      ? sameTerm(other, one)
      : ["!=", "<", ">"].includes(operator) && sameTerm(other, zero);
  };
  return sameTerm(result, one) || goals.some(requires);
}

/** False if the rule picks its message some other way, as the current one or the last, and so tests few. */
function isOneOfMany(id: Variable, goals: readonly Goal[]): boolean {
  const isAncestry = (goal: Goal): boolean => isInAncestry(goal) || reads(goal, "DependsOn");
  return goals
    .filter(isPositive)
    .filter((goal) => goal.args.includes(id) && subjectOf(goal) !== id)
    .every(
      (goal) =>
        isAncestry(goal) ||
        goal.predicate.clauses.some(({ goals }) => goals.length > 0 && goals.every(isAncestry)),
    );
}

/** The variables that the message and constants give values to. */
function settledBy(id: Slot, goals: readonly Goal[]): Set<Variable> {
  const settled = new Set<Variable>();
  const waiting = new Set(goals.filter((goal) => levelBeyond(goal, id) <= Level.session));
  const next = (): Goal | undefined => [...waiting].find((goal) => isReady(goal, settled));
  for (let goal = next(); goal; goal = next()) {
    waiting.delete(goal);
    for (const variable of variablesIn([goal])) settled.add(variable);
  }
  return settled;
}

function eachKey(operation: Operation, key: Variable, input: Slot): Goal {
  return { kind: "apply", callee: { kind: "range", operation }, args: [key, input] };
}

function joinOnKeys({ args: [, text, value] }: Goal): Goal[] {
  const sought = variableLike({ name: "word", type: "number" });
  const filed = isUncertain(text) ? variableLike(sought, true) : sought;
  // An unknown key would match every word of every text, where one row for each text will do.
  const known = isUncertain(value) ? variableLike({ name: "sought", type: "symbol" }) : value;
  const standIn: Term = { kind: "constant", value: unknownValue, type: "symbol" };
  const goals = [eachKey(keysOfText, filed, text), eachKey(keysOfValue, sought, known)];
  if (known !== value) goals.push({ kind: "meet", args: [known, value, standIn] });
  if (filed !== sought) goals.push({ kind: "agree", args: [filed, sought] });
  return goals;
}
