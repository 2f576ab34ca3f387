import { evaluationOf } from "../check/evaluation.ts";
import { Judge } from "../check/judge.ts";
import { warnOfUnreadFacts, warnOnConsole } from "../check/warnings.ts";
import type { Decision } from "../decision.ts";
import type { Policy } from "../evaluator/policy.ts";
import { fieldsOf } from "../input/fields.ts";
import { evaluationFields } from "../input/options.ts";
import type { EvaluationOptions, OptionsParameter } from "../options.ts";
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
  let judge: Judge | undefined;
  for (const { event, index, session, history, request } of checksIn(events, evaluation.limits.messageSize)) {
    if (judge?.history !== history) judge = new Judge(policy, evaluation, history);
    // A log holds the facts of the policy that wrote it, so only a caller who asks is warned.
    if (evaluation.warn !== warnOnConsole)
      for (const proposal of request.proposals) warnOfUnreadFacts(policy, proposal, evaluation.warn);
    const failed = event.ext?.failed as readonly string[] | undefined;
    const decisions = (failed === undefined ? judge : failing(judge, failed)).decide(request);
    yield { event, index, session, decisions, decision: decisions[0] as Decision };
  }
}

/** A stand-in must not answer for a functor that failed in the live check. */
function failing({ policy, evaluation, history }: Judge, names: readonly string[]): Judge {
  const given = Object(evaluation.functors);
  const silent = async (): Promise<void> => undefined;
  const functors = Object.fromEntries(
    policy.functors.map((name) => [name, names.includes(name) ? silent : given[name].bind(given)]),
  );
  const judge = new Judge(policy, { ...evaluation, functors }, history);
  judge.unanswered = "failed or was too slow when this check was live";
  return judge;
}
