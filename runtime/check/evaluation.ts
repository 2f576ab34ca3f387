import { Engine } from "../evaluator/engine.ts";
import type { Policy } from "../evaluator/policy.ts";
import { History } from "../history/history.ts";
import { type Fields, fieldsOf, optionalFunction } from "../input/fields.ts";
import { identityOf, limitsOf, readSettings, rolloutFields, type SettingFacts } from "../input/options.ts";
import type { Limits } from "../options.ts";
import { type Warn, warnOfUnreadSettings, warnOnConsole } from "./warnings.ts";

/** How a session's actions are decided. An update makes a new one, so a check that waits keeps its own. */
export interface Evaluation {
  readonly policy: Policy;
  readonly candidate: Policy | undefined;
  readonly functors: unknown;
  readonly settings: SettingFacts | undefined;
  readonly limits: Required<Limits>;
  readonly warn: Warn;
}

export function evaluationOf(policy: Policy, options: Fields): Evaluation {
  return {
    policy,
    candidate: (options.candidate ?? undefined) as Policy | undefined,
    functors: options.functors ?? {},
    settings: options.settings === undefined ? undefined : readSettings(options.settings),
    limits: limitsOf(options),
    warn: optionalFunction<Warn>(options.onWarning, "`onWarning`") ?? warnOnConsole,
  };
}

/** Throws if the result could not decide. */
export function updated(old: Evaluation, changes: unknown): Evaluation {
  const fields = fieldsOf(changes, "the update", ["policy", "functors", ...rolloutFields]);
  const { policy = old.policy, candidate = old.candidate, functors = old.functors, settings } = fields;
  const next = {
    ...old,
    policy: policy as Policy,
    candidate: (candidate ?? undefined) as Policy | undefined,
    functors,
    settings:
      settings === undefined ? old.settings : new Map([...(old.settings ?? []), ...readSettings(settings)]),
  };
  const isSame = policy === old.policy && next.candidate === old.candidate && functors === old.functors;
  return withSettingsChecked(isSame ? next : usable(next));
}

/** Call once the policies are known to be such. */
export function withSettingsChecked(evaluation: Evaluation): Evaluation {
  const { policy, candidate, settings, warn } = evaluation;
  if (settings !== undefined) warnOfUnreadSettings(policy, settings.keys(), warn, candidate);
  return evaluation;
}

/** Throws unless both policies are such, and have their functors. */
export function usable(evaluation: Evaluation): Evaluation {
  const { policy, candidate, functors } = evaluation;
  const { world } = new History(identityOf({}));
  for (const each of candidate === undefined ? [policy] : [policy, candidate])
    new Engine(each, world, functors);
  return evaluation;
}
