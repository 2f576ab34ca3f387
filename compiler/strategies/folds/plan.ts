// Folds: an aggregate over the rows of one view is read from totals that are kept as the session grows.
import { placesOf } from "../../analysis/ancestry.ts";
import {
  type Goal,
  isUncertain,
  isVariable,
  reads,
  type Slot,
  type Term,
  variablesIn,
} from "../../analysis/clause.ts";
import type { Body } from "../../emit/body.ts";
import { hasWitnesses } from "../../emit/folds.ts";
import type { Join } from "../../plan/access.ts";
import { CATCH_UP } from "../../plan/estimates.ts";
import { mayLoop } from "../../plan/multiplicity.ts";
import { byKeys, conditionsOf } from "../../plan/phrases.ts";
import type { ClausePlan, Fold, Key, Read, Step, StrategyAccess } from "../../plan/plan.ts";
import type { Helpers } from "../../rewrite/helpers.ts";
import { describeRange, placementOf, repeatsKey } from "../ranges.ts";
import { type Cut, type TotalsPlan, writeTotals } from "./code.ts";
import { followersOf } from "./cuts.ts";

export function planFold(fold: Fold, join: Join, helpers: Helpers): Fold | undefined {
  const [plan, ...others] = fold.procedure.clauses;
  return plan && others.length === 0
    ? (withTotals(fold, plan, join, helpers) ?? withFirstOnly(fold, plan))
    : undefined;
}

/** The keys by which a step lists the messages of a view. */
function keysOf(step: Step): readonly Key[] | undefined {
  if (step.kind !== "read" || step.atom.predicate.strategy.kind !== "view") return undefined;
  return "keys" in step.access ? step.access.keys : undefined;
}

function goalOf(step: Step): Goal {
  return step.kind === "read" ? step.atom : step;
}

/** The step as a goal that names all the terms that it reads. */
function withKeys(step: Step): Goal {
  const keys = step.kind === "read" && "keys" in step.access ? step.access.keys : undefined;
  return keys
    ? { ...goalOf(step), args: [...goalOf(step).args, ...keys.map(({ term }) => term)] }
    : goalOf(step);
}

function withTotals(fold: Fold, plan: ClausePlan, join: Join, helpers: Helpers): Fold | undefined {
  // Where the rows name their current message, each of those has a total of its own, and the totals add up.
  const isTotalledApart = (step: Step): boolean =>
    step.kind === "read" && reads(step.atom, "Current") && plan.result.includes(step.atom.args[0] as Term);
  const [read, ...loops] = plan.steps.filter((step) => mayLoop(step) && !isTotalledApart(step));
  const keys = read && keysOf(read);
  if (read?.kind !== "read" || !keys || loops.length > 0) return undefined;
  const { atom } = read;
  const isOwn = (slot: Slot): boolean => isVariable(slot) && atom.args.includes(slot);
  const readsRow = (step: Step): boolean => withKeys(step).args.some(isOwn);
  const prefix = plan.steps.filter((step) => step !== read && !readsRow(step));
  const tests = plan.steps.filter((step) => step !== read && readsRow(step));
  const known = new Set([...plan.parameters, ...variablesIn(prefix.map(goalOf))]);
  const { range, window, exact } = placementOf(
    atom,
    tests.map(goalOf),
    (slot) => !!slot && (!isVariable(slot) || known.has(slot)),
  );
  const isKeyTest = (goal: Goal): boolean => repeatsKey(goal, atom, keys, plan.steps.map(withKeys));
  const cutOf = (step: Step): Cut | undefined => {
    if (step.kind !== "read" || step.access.kind !== "call" || step.access.procedure.form !== "truth")
      return undefined;
    const [own, ...more] = step.access.keys.filter(({ term }) => isOwn(term));
    const given = step.access.keys.filter((key) => key !== own);
    if (!own || own.term !== atom.args[0] || more.length > 0 || given.some(({ term }) => isUncertain(term)))
      return undefined;
    const predicate = followersOf(step.atom.predicate, own.column, atom.predicate, range, helpers);
    const bound = given.map(({ column }) => column);
    const procedure =
      predicate && join.procedureFor({ predicate, bound, outputs: [own.column], form: "rows" });
    return (
      procedure && {
        side: step.atom.negated ? "notBehind" : "behind",
        procedure,
        args: given.map(({ term }) => term),
      }
    );
  };
  const cuts = tests.filter((step) => !exact.includes(goalOf(step)) && !isKeyTest(goalOf(step))).map(cutOf);
  if (!cuts.every((cut) => cut !== undefined) || cuts.filter(({ side }) => side === "behind").length > 1)
    return undefined;
  if (new Set(variablesIn([atom])).size < variablesIn([atom]).length) return undefined;

  const leading = fold.aggregator === "count" ? 0 : fold.args.length - fold.outer;
  if (plan.result.slice(0, leading).some((term) => isVariable(term) && !isOwn(term))) return undefined;
  const part = plan.result.filter((term, place) => place < leading || isOwn(term));
  const tied: Slot[] = [atom.args[0], ...placesOf(atom.args[0], [atom])];
  const namesMessage = part.some((term) => tied.includes(term));
  // A value that several messages give is counted at the first, which a window may leave out.
  if (window.length + cuts.length > 0 && !namesMessage) return undefined;

  const access: StrategyAccess = {
    kind: "strategy",
    description: `fold: reads the running total of the messages that match ${conditionsOf(atom.predicate)}${byKeys(atom.predicate, keys)} ${describeRange(range)}`,
    growth: [],
    mayLoop: false,
    calls: cuts.map(({ procedure }) => procedure),
    upkeep: () => [],
    // The function's result is the tally itself.
    write: () => undefined,
  };
  const steps = [...prefix, { ...read, access }];
  const procedure = {
    ...fold.procedure,
    clauses: [{ ...plan, steps, result: [] }],
    cost: CATCH_UP + steps.length,
    rows: 1,
  };
  const totals: TotalsPlan = { procedure, atom, keys, range, window, cuts, part, namesMessage };
  return { ...fold, procedure, write: (body: Body) => writeTotals(fold, totals, body) };
}

/** The first or last message that passes any other test is found by trying them in order. */
function withFirstOnly(fold: Fold, plan: ClausePlan): Fold | undefined {
  const { aggregator, predicate } = fold;
  if ((aggregator !== "min" && aggregator !== "max") || hasWitnesses(fold) || predicate.fallible)
    return undefined;
  const read = plan.steps.find(
    (step): step is Read =>
      step.kind === "read" &&
      !!keysOf(step) &&
      placesOf(step.atom.args[0], [step.atom]).includes(plan.result[0] as never),
  );
  if (!read) return undefined;
  const access = {
    kind: "index",
    keys: keysOf(read) ?? [],
    firstFrom: aggregator === "min" ? "oldest" : "newest",
  } as const;
  const steps = plan.steps.map((step) => (step === read ? { ...read, access } : step));
  return { ...fold, procedure: { ...fold.procedure, clauses: [{ ...plan, steps }] } };
}
