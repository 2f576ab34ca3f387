import type { Decision } from "../decision.ts";
import type { Policy } from "../evaluator/policy.ts";
import { fieldsOf } from "../input/fields.ts";
import { evaluationFields } from "../input/options.ts";
import { Engines, evaluationOf } from "../session/engines.ts";
import { decide } from "../session/request.ts";
import type { EvaluationOptions, OptionsParameter } from "../session/types.ts";
import { warnOfUnreadFacts, warnOnConsole } from "../session/warnings.ts";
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
  let engines: Engines | undefined;
  for (const { event, index, session, world, request, proposals } of checksIn(
    events,
    evaluation.limits.messageSize,
  )) {
    if (engines?.graph !== world.graph) engines = new Engines(evaluation, world);
    // A log holds the facts of the policy that wrote it, so only a caller who asks is warned.
    if (evaluation.warn !== warnOnConsole)
      for (const proposal of proposals) warnOfUnreadFacts(policy, proposal, evaluation.warn);
    const decisions = decide(engines.for(world), request, proposals);
    yield { event, index, session, decisions, decision: decisions[0] as Decision };
  }
}
