import type { Callee } from "../core/program.ts";
import type { Clause, Goal, Slot } from "../rewrite/clause.ts";

/** Text that is the same for clauses that differ only in their variables' names. `identities` numbers objects. */
export function signatureOf({ head, goals }: Clause, identities: Map<unknown, number>): string {
  const variables = new Map<unknown, number>();
  const slot = (term: Slot): unknown =>
    term?.kind === "variable" ? [numberIn(variables, term)] : term && { is: term.value };
  const goal = (part: Goal): unknown => [
    part.kind,
    detailsOf(part).map((detail) => numberIn(identities, detail)),
    part.args.map(slot),
  ];
  return JSON.stringify([goals.map(goal), head.map(slot)]);
}

function numberIn(numbers: Map<unknown, number>, key: unknown): number {
  const number = numbers.get(key) ?? numbers.size;
  numbers.set(key, number);
  return number;
}

function detailsOf(goal: Goal): unknown[] {
  switch (goal.kind) {
    case "atom":
      return [goal.predicate, goal.negated];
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
