// Whether a step can give more than one row.
import { type Primitive, suppliedName } from "../analysis/clause.ts";
import type { Procedure, Step } from "./plan.ts";

const singleFacts: readonly (Primitive | undefined)[] = ["Principal", "Entity", "TenantId", "Now"];
const oneRowAnswers = new WeakMap<Procedure, boolean>();

/** Whether it derives at most one row, and that at most once. */
export function givesOneRow(procedure: Procedure): boolean {
  const { clauses } = procedure;
  const answer =
    oneRowAnswers.get(procedure) ??
    (clauses.length <= 1 && !clauses.some(({ steps }) => steps.some(mayLoop)));
  oneRowAnswers.set(procedure, answer);
  return answer;
}

export function mayLoop(step: Step): boolean {
  if (step.kind === "apply") return step.callee.kind === "range";
  if (step.kind !== "read") return step.kind === "fold" && step.args.length > step.outer + 1;
  const { atom, access, given } = step;
  const { anchor } = atom.predicate;
  if (access.kind === "strategy") return access.mayLoop;
  if (access.kind === "supplied") {
    const name = suppliedName(atom.predicate);
    const hasKey =
      name === "MessagePlace"
        ? given.length > 0
        : given.includes(0) && (anchor !== undefined || name === "Actions");
    return !hasKey && !singleFacts.includes(name) && given.length < atom.args.length;
  }
  if (access.kind === "recent") return true;
  if (access.kind === "call" && !access.fallback && givesOneRow(access.procedure)) return false;
  return atom.args.some((slot, column) => slot && !given.includes(column));
}
