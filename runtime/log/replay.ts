import type { Decision } from "../decision.ts";
import type { Engine } from "../evaluator/engine.ts";
import type { Policy } from "../evaluator/policy.ts";
import type { World } from "../evaluator/world.ts";
import { fieldsOf } from "../input/fields.ts";
import { evaluationFields } from "../input/options.ts";
import { engineFor } from "../session/core.ts";
import { evaluationOf } from "../session/create.ts";
import { decide } from "../session/request.ts";
import type { EvaluationOptions, OptionsParameter } from "../session/types.ts";
import { checksIn } from "./checks.ts";
import type { CheckEvent, HeaderEvent } from "./events.ts";

export interface ReplayedCheck {
  readonly event: CheckEvent;
  /** Its place among the events, from 0. */
  readonly index: number;
  /** The line that started its session. */
  readonly session: HeaderEvent;
  /** One for each action. */
  readonly decisions: readonly Decision[];
  /** The first of `decisions`. Only an empty batch has none. */
  readonly decision: Decision;
}

/** Decides each check among the parsed lines of a session file. Throws a `SessionFileError` at a bad line. */
export function replay<Functors>(
  policy: Policy<Functors>,
  events: Iterable<unknown>,
  ...options: OptionsParameter<EvaluationOptions<NoInfer<Functors>>>
): Generator<ReplayedCheck, void>;
export function* replay(
  policy: Policy<unknown>,
  events: Iterable<unknown>,
  options: unknown = {},
): Generator<ReplayedCheck, void> {
  const evaluation = evaluationOf(policy, fieldsOf(options, "the options", evaluationFields));
  let current: { world: World; engine: Engine } | undefined;
  for (const { event, index, session, world, request, proposals } of checksIn(
    events,
    evaluation.limits.messageSize,
  )) {
    if (current?.world !== world) current = { world, engine: engineFor(evaluation, world) };
    const decisions = decide(current.engine, request, proposals);
    yield { event, index, session, decisions, decision: decisions[0] as Decision };
  }
}
