// Plans a program with every strategy. Rewriting and planning know the strategies only through this file.
import type { Program, Relation } from "../core/program.ts";
import type { Planning } from "../plan/access.ts";
import { describeRules, type RulePlan } from "../plan/describe.ts";
import { planWith } from "../plan/index.ts";
import type { Plan } from "../plan/plan.ts";
import type { Helpers, Rewrites } from "../rewrite/helpers.ts";
import { Rewriter } from "../rewrite/rewriter.ts";
import { closureOf } from "./closures.ts";
import { readExtreme } from "./folds/extremes.ts";
import { gathered } from "./folds/gather.ts";
import { planFold } from "./folds/plan.ts";
import { Frontiers } from "./frontiers/plan.ts";
import { withMentionKeys } from "./mentions.ts";
import { Walks } from "./walks/index.ts";
import { FlowPlanner } from "./walks/plan.ts";

function rewritesOf(helpers: Helpers): Rewrites {
  const walks = new Walks(helpers);
  return {
    recursion: (predicates) => {
      const closure = predicates.length === 1 && predicates[0] && closureOf(predicates[0], helpers.primitive);
      return closure ? [closure] : walks.recognise(predicates);
    },
    aggregate: (predicate, outer) => gathered(predicate, outer, helpers),
    clause: (clause) => walks.rewrite(clause).map(withMentionKeys),
  };
}

function planningOf(helpers: Helpers): Planning {
  const flows = new FlowPlanner();
  const frontiers = new Frontiers(helpers);
  return {
    read: (atom, join) => flows.read(atom, join) ?? readExtreme(atom, join) ?? frontiers.read(atom, join),
    fold: (fold, join) => planFold(fold, join, helpers),
  };
}

/** The lints, `--plan` and the emitter all ask for the same plan. */
const plans = new WeakMap<Program, Plan>();

export function planProgram(program: Program, queried?: readonly Relation[]): Plan {
  const known = !queried && plans.get(program);
  if (known) return known;
  const rewriter = new Rewriter(program, rewritesOf);
  const plan = planWith(program, queried ?? [], rewriter, planningOf(rewriter));
  if (!queried) plans.set(program, plan);
  return plan;
}

/** The author's rules in source order, without plain facts. */
export function describePlan(program: Program): { rules: RulePlan[] } {
  return { rules: describeRules(planProgram(program)) };
}
