import type { Decision } from "../decision.ts";
import { Engine } from "../evaluator/engine.ts";
import type { Policy } from "../evaluator/policy.ts";
import type { World } from "../evaluator/world.ts";
import type { History } from "../history/history.ts";
import { isSameSet } from "../input/sets.ts";
import type { Evaluation } from "./evaluation.ts";
import { FunctorCalls, type MissingAnswer, reworded } from "./functors.ts";
import type { CheckRequest } from "./request.ts";
import { AnswersNeeded, type Waits } from "./waits.ts";

interface Entry {
  readonly world: World;
  readonly engine: Engine;
}

const enginesKept = 4;

const cannotWait =
  "returns a promise, and this check cannot wait; use `checkAsync` or `beginAsync`, or in a test a functor that answers at once";

/**
 * Decides one session's checks under one policy. An engine takes the identity for a constant, and a new one
 * has to read the whole graph. So a session whose requests take turns between a few identities keeps an
 * engine for each.
 */
export class Judge {
  readonly policy: Policy;
  readonly history: History;
  readonly evaluation: Evaluation;
  readonly #calls: FunctorCalls | undefined;
  /** The latest used first. */
  #entries: readonly [Entry, ...Entry[]];
  #depth = 0;
  /** What a reason says of a missing answer, where the check cannot wait. */
  unanswered: string = cannotWait;

  constructor(policy: Policy, evaluation: Evaluation, history: History) {
    this.policy = policy;
    this.history = history;
    this.evaluation = evaluation;
    if (policy?.functors?.length > 0)
      this.#calls = new FunctorCalls(policy.functors, evaluation.functors, history.answers);
    this.#entries = [this.#newEntry()];
  }

  /** One decision for each action. With `waits`, throws `AnswersNeeded` while an answer could still come. */
  decide(request: CheckRequest, waits?: Waits): Decision[] {
    // A functor that starts a check is refused by the engine that is at work.
    const calls = this.#depth === 0 ? this.#calls : undefined;
    const decisions = calls
      ? this.#decideWithFunctors(request, calls, waits)
      : this.#engine().decide(request);
    if (!request.actions.includes(undefined)) return decisions;
    return request.proposals.map(({ refusal }, at) => refusal ?? (decisions[at] as Decision));
  }

  /** Adds the policy's `Shared_Window`s, in seconds, keeping the longest for each tool. */
  addWindows(request: CheckRequest, windows: Map<string, number>): void {
    if (!this.policy.shares || this.#depth > 0) return;
    for (const [tool, seconds] of this.#engine().query("Shared_Window", request).rows as [string, number][])
      windows.set(tool, Math.max(seconds, windows.get(tool) ?? 0));
  }

  #decideWithFunctors(request: CheckRequest, calls: FunctorCalls, waits: Waits | undefined): Decision[] {
    this.#depth++;
    calls.beginCheck(waits !== undefined);
    let decisions = this.#engine().decide(request);
    if (calls.isOutdated(decisions)) {
      calls.restart();
      this.#entries = [this.#newEntry()];
      decisions = this.#engine().decide(request);
    }
    this.#depth--;
    const missing = decisions.map(({ reasons }) =>
      reasons.flatMap((reason) => calls.missingIn(reason) ?? []),
    );
    if (missing.every(({ length }) => length === 0)) return decisions;

    const isOpen = ({ call }: MissingAnswer): boolean =>
      call.answer === undefined && !waits?.failures.has(call);
    // After one failure the action is denied, whatever its other calls would answer.
    const wanted = new Set(missing.filter((ofAction) => ofAction.every(isOpen)).flat());
    if (waits !== undefined && wanted.size > 0) throw new AnswersNeeded([...wanted], this.history.answers);
    return decisions.map((decision) => ({
      ...decision,
      reasons: decision.reasons.map((reason) => {
        const call = calls.missingIn(reason)?.call;
        return call
          ? reworded(reason, waits ? (waits.failures.get(call) ?? "was not asked") : this.unanswered)
          : reason;
      }),
    }));
  }

  #engine(): Engine {
    const { world } = this.history;
    if (this.#entries[0].world === world) return this.#entries[0].engine;
    const usable = this.#entries.filter(
      ({ world: known }) =>
        known.metadata === world.metadata &&
        known.principal === world.principal &&
        known.tenant === world.tenant,
    );
    const known = usable.find((entry) => hasRolesOf(entry.world, world));
    const { engine } = known ?? this.#newEntry();
    this.#entries = [
      { world, engine },
      ...usable.filter((entry) => entry !== known).slice(0, enginesKept - 1),
    ];
    return engine;
  }

  #newEntry(): Entry {
    const { world } = this.history;
    const { functors, limits } = this.evaluation;
    return { world, engine: new Engine(this.policy, world, this.#calls?.functors ?? functors, limits) };
  }
}

export type Roles = Pick<World, "roles" | "entity">;

export function hasRolesOf(a: Roles, b: Roles): boolean {
  return a.entity === b.entity && isSameSet(a.roles, b.roles);
}
