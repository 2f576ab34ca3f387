// A choice is a group of a rule's alternatives, `(a; b)`, as a predicate that the rest of the rule calls.
import type { Span } from "../../grammar/tree.ts";
import {
  type Clause,
  type Goal,
  isFallible,
  isUncertain,
  isVariable,
  type Predicate,
  predicateOf,
  suppliedName,
} from "../analysis/clause.ts";
import { goalsAbout, levelOf, readsNoMessage, subjectOf } from "../analysis/locality.ts";
import type { Disjunction } from "./definers.ts";

export interface Choice extends Predicate {
  /** How many columns, from the first, the caller must give. Their values may be unknown. */
  readonly inputs: number;
  readonly span: Span;
}

/** One rule, with its alternatives multiplied out, and with them called. Both mean the same. */
export interface Factored {
  readonly multiplied: readonly Clause[];
  readonly clauses: readonly Clause[];
}

export function isChoice(predicate: Predicate): predicate is Choice {
  return "inputs" in predicate;
}

export function inputsOf(predicate: Predicate): number {
  return isChoice(predicate) ? predicate.inputs : 0;
}

/** `unknown` says of each input whether it may be. */
export function choiceOf(
  { alternatives, span }: Disjunction,
  unknown: readonly boolean[],
  clauses: readonly Clause[],
): Choice {
  const columns = (alternatives[0]?.head ?? []).map((term, column) => ({
    name: "name" in term ? term.name : "value",
    type: term.type,
    uncertain: unknown[column] ?? clauses.some(({ head }) => isUncertain(head[column])),
  }));
  // The caller already doubts a row for which an input is unknown, so merely testing that adds no doubt.
  const addsDoubt = (goal: Goal): boolean =>
    ("predicate" in goal || goal.kind === "apply") && isFallible(goal);
  return {
    ...predicateOf(`either_line${span.line}`, columns),
    written: "(…; …)",
    clauses,
    strategy: { kind: "demand" },
    level: levelOf(clauses),
    fallible:
      columns.slice(unknown.length).some(({ uncertain }) => uncertain) ||
      clauses.some(({ goals }) => goals.some(addsDoubt)),
    inputs: unknown.length,
    span,
  };
}

function speaksOfMessages(goal: Goal): boolean {
  if (!("predicate" in goal)) return false;
  const { predicate } = goal;
  if (isChoice(predicate)) return predicate.clauses.some(({ goals }) => goals.some(speaksOfMessages));
  if (suppliedName(predicate)) return !readsNoMessage(predicate);
  return predicate.anchor !== undefined || predicate.isWalk === true || predicate.strategy.kind === "flow";
}

/**
 * Whether a strategy may have to see all of the clause's conditions side by side. None does if the clause
 * speaks of no message, or if all of it goes into the view of the message that its predicate is about.
 */
export function needsStrategy(clause: Clause, { anchor }: Predicate): boolean {
  const { head, goals } = clause;
  const aboutMessages = goals.filter(speaksOfMessages);
  if (aboutMessages.length === 0) return false;
  const id = anchor && head[anchor.column];
  const isPlain = (goal: Goal): boolean =>
    goal.kind === "atom" &&
    subjectOf(goal) === id &&
    goal.predicate.anchor?.many.length === 0 &&
    !goal.predicate.isWalk &&
    goal.predicate.strategy.kind !== "flow";
  return !isVariable(id) || !aboutMessages.every(isPlain) || goalsAbout(id, clause).length < goals.length;
}
