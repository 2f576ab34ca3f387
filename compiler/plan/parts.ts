// Follows the chosen steps from the entry points, and plans the views, flows and tables that they read.
import type { Predicate, Stratum } from "../analysis/clause.ts";
import { isChoice } from "../rewrite/choices.ts";
import { mayLoop } from "./multiplicity.ts";
import type { ClausePlan, Parts, Procedure, Read, Servers, Step, StratumPlan } from "./plan.ts";
import type { Planner } from "./planner.ts";
import { calleesOf } from "./sharing.ts";

export function partsReachedFrom(
  roots: readonly Procedure[],
  planner: Planner,
  servers: Servers,
  withFallbacks = true,
): Parts {
  const repeated = new Set<Procedure>();
  const views = new Map<Predicate, Procedure>();
  const viewsByMessage = new Set<Predicate>();
  const tests = new Map<Predicate, Procedure>();
  const upkeep = new Set<Procedure>();
  const strata = new Map<Stratum, StratumPlan>();
  const seen = new Set<Procedure>();
  const clauses: ClausePlan[] = [];

  const enter = (procedure: Procedure | undefined, inLoop = false): void => {
    if (!procedure) return;
    if (inLoop || seen.has(procedure)) repeated.add(procedure);
    if (!seen.has(procedure)) for (const clause of procedure.clauses) clauses.push(clause);
    seen.add(procedure);
  };
  const read = ({ atom: { predicate }, access }: Read): void => {
    const { strategy } = predicate;
    if (access.kind === "strategy") {
      for (const procedure of access.calls) enter(procedure, true);
      for (const procedure of access.upkeep()) {
        if (!upkeep.has(procedure)) enter(procedure);
        upkeep.add(procedure);
      }
    }
    if (strategy.kind === "view") {
      const [plans, form] =
        access.kind === "ancestors" ? [tests, "truth" as const] : [views, "rows" as const];
      if (access.kind === "message" || access.kind === "named") viewsByMessage.add(predicate);
      if (plans.has(predicate)) return;
      plans.set(predicate, planner.view(predicate, form));
      enter(plans.get(predicate));
    } else if (strategy.kind === "table" && !strata.has(strategy.stratum)) {
      const stratum = planner.stratum(strategy.stratum);
      strata.set(strategy.stratum, stratum);
      for (const { plan } of [...stratum.base, ...stratum.step]) clauses.push(plan);
    }
  };

  for (const root of roots) enter(root);
  for (const { steps } of clauses) {
    let inLoop = false;
    for (const step of steps) {
      for (const procedure of calledBy(step, servers).slice(0, withFallbacks ? 2 : 1))
        enter(procedure, inLoop);
      if (step.kind === "read") read(step);
      inLoop ||= mayLoop(step);
    }
  }
  addRepeatedBelow(repeated, servers);
  // A view that is stored anyway answers for ancestors too, so that its functors still run once a message.
  for (const predicate of views.keys()) if (tests.delete(predicate)) viewsByMessage.add(predicate);
  return { clauses, procedures: seen, repeated, views, viewsByMessage, tests, upkeep, strata };
}

/** A function that runs for several arguments repeats the calls that take fewer. A choice keeps no answers. */
function addRepeatedBelow(repeated: Set<Procedure>, servers: Servers): void {
  const runsOften = new Set([...repeated].filter(({ bound }) => bound.length > 0));
  for (const { predicate, bound, clauses } of runsOften) {
    for (const callee of clauses.flatMap(({ steps }) => steps.flatMap((step) => calledBy(step, servers)))) {
      if (!callee) continue;
      if (isChoice(predicate) || callee.bound.length < bound.length) repeated.add(callee);
      if (callee.bound.length > 0) runsOften.add(callee);
    }
  }
}

function calledBy(step: Step, servers: Servers): (Procedure | undefined)[] {
  if (step.kind === "fold") return [step.procedure];
  return step.kind === "read" && step.access.kind === "call" ? calleesOf(step.access, servers) : [];
}
