// Which texts in a rule's rows it computed itself. Only those take memory: the others are stored anyway.
import { isVariable, type Slot, type Term } from "../analysis/clause.ts";
import { givesOneRow } from "./multiplicity.ts";
import type { ClausePlan } from "./plan.ts";

const known = new WeakMap<ClausePlan, readonly (readonly Term[])[]>();

export function textsMadeBy(plan: ClausePlan): Term[] {
  return [...new Set(madeInEachResult(plan).flat())];
}

function madeInEachResult(plan: ClausePlan): readonly (readonly Term[])[] {
  const made = known.get(plan) ?? plan.result.map((term) => madeIn(term, plan));
  known.set(plan, made);
  return made;
}

function madeIn(term: Slot, plan: ClausePlan): Term[] {
  if (!isVariable(term) || plan.parameters.includes(term)) return [];
  const binder = plan.steps.find((step) => (step.kind === "read" ? step.atom : step).args.includes(term));
  if (binder?.kind === "read") {
    const { access, atom } = binder;
    // A function that returns one row keeps no set, and so has charged nothing.
    const callee = access.kind === "call" && givesOneRow(access.procedure) && access.procedure.clauses[0];
    return callee && madeInEachResult(callee)[atom.args.filter(Boolean).indexOf(term)]?.length ? [term] : [];
  }
  if (!binder || binder.args[0] !== term) return [];
  if (binder.kind === "apply") return term.type === "symbol" && binder.callee.kind !== "field" ? [term] : [];
  const isMadeOfOthers = binder.kind === "meet" || binder.kind === "construct";
  return isMadeOfOthers ? binder.args.slice(1).flatMap((part) => madeIn(part, plan)) : [];
}
