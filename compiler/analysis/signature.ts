import type { Callee } from "../core/program.ts";
import type { Clause, Goal, Predicate, Slot } from "./clause.ts";

/** Text that is the same for clauses that differ only in their variables' names. `identities` numbers objects. */
export function signatureOf(
  { head, goals }: Pick<Clause, "head" | "goals">,
  identities: Map<unknown, number>,
  identityOf: (predicate: Predicate) => unknown = (predicate) => predicate,
): string {
  const variables = new Map<unknown, number>();
  const slot = (term: Slot): unknown =>
    term?.kind === "variable" ? [numberIn(variables, term), term.uncertain] : term && { is: term.value };
  const goal = (part: Goal): unknown => [
    part.kind,
    detailsOf(part, identityOf).map((detail) => numberIn(identities, detail)),
    part.args.map(slot),
  ];
  return JSON.stringify([goals.map(goal), head.map(slot)]);
}

function numberIn(numbers: Map<unknown, number>, key: unknown): number {
  const number = numbers.get(key) ?? numbers.size;
  numbers.set(key, number);
  return number;
}

function detailsOf(goal: Goal, identityOf: (predicate: Predicate) => unknown): unknown[] {
  switch (goal.kind) {
    case "atom":
      return [identityOf(goal.predicate), goal.negated];
    case "compare":
      return [goal.operator];
    case "construct":
      return [goal.type, goal.branch, goal.direction];
    case "fold":
      return [goal.predicate, goal.aggregator];
    case "apply":
      return calleeDetails(goal.callee);
    default:
      return [];
  }
}

function calleeDetails(callee: Callee): unknown[] {
  if (callee.kind === "field") return [callee.record, callee.index];
  return [callee.kind === "custom" ? callee.functor : callee.operation.exportName];
}
