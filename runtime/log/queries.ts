import { FunctorCalls } from "../check/functors.ts";
import { Engine } from "../evaluator/engine.ts";
import type { CheckLimits } from "../evaluator/limits.ts";
import type { Policy } from "../evaluator/policy.ts";
import type { World } from "../evaluator/world.ts";
import type { PendingCheck } from "./checks.ts";

/** Gives the engine that answers queries at a logged check. Functors that wait answer as the log says. */
export function queryEngines(
  policy: Policy,
  functors: unknown,
  limits?: Partial<CheckLimits>,
): (check: Pick<PendingCheck, "history" | "world">) => Engine {
  const known = new WeakMap<World, { readonly engine: Engine; readonly answered: number }>();
  return ({ history: { answers }, world }) => {
    const entry = known.get(world);
    // An engine remembers that an answer was missing.
    if (entry?.answered === answers.adopted) return entry.engine;
    const engine = new Engine(
      policy,
      world,
      new FunctorCalls(policy.functors, functors, answers).functors,
      limits,
    );
    known.set(world, { engine, answered: answers.adopted });
    return engine;
  };
}
