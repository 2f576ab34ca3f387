// Whether a plan reads only the request, constants and single messages, so that no session makes it longer.
import { Level, suppliedName } from "../analysis/clause.ts";
import { readsNoMessage } from "../analysis/locality.ts";
import { isChoice } from "../rewrite/choices.ts";
import type { ClausePlan, Procedure, Step } from "./plan.ts";

const known = new WeakMap<Procedure, boolean>();

export function isLocal(procedure: Procedure): boolean {
  const answer = known.get(procedure) ?? procedure.clauses.every(isLocalClause);
  known.set(procedure, answer);
  return answer;
}

export function isLocalClause({ steps }: ClausePlan): boolean {
  return steps.every(isLocalStep);
}

function isLocalStep(step: Step): boolean {
  if (step.kind === "fold") return !step.write && isLocal(step.procedure);
  if (step.kind !== "read") return true;
  const { atom, access, given } = step;
  const { anchor, level, strategy } = atom.predicate;
  const name = suppliedName(atom.predicate);
  switch (access.kind) {
    case "call":
      return isLocal(access.procedure);
    case "supplied":
      return readsNoMessage(atom.predicate) || (anchor !== undefined && given.includes(0));
    case "index":
      return name === "ActionMetadata" || (level === Level.constant && strategy.kind !== "view");
    default:
      return access.kind === "message";
  }
}

/** A value for each way in which the plans read the session. Plans that read it alike have the same. */
export function sessionReadsIn(plans: readonly ClausePlan[]): unknown[] {
  return plans
    .flatMap(({ steps }) => steps)
    .filter((step) => !isLocalStep(step))
    .flatMap((step) => {
      if (step.kind !== "read") return [step.kind === "fold" ? step.procedure : step];
      const { atom, access } = step;
      if (access.kind === "index" && atom.predicate.strategy.kind !== "view")
        return [`${atom.predicate.name} ${access.keys.map(({ column }) => column)}`];
      if (access.kind !== "call") return [step];
      return isChoice(atom.predicate) ? sessionReadsIn(access.procedure.clauses) : [access.procedure];
    });
}
