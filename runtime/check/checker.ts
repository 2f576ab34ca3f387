import type { Decision, Reason } from "../decision.ts";
import type { Policy } from "../evaluator/policy.ts";
import type { History } from "../history/history.ts";
import { type Asked, covers } from "../history/questions.ts";
import type { Proposal } from "../input/action.ts";
import { isSameSet } from "../input/sets.ts";
import type { Evaluation } from "./evaluation.ts";
import { Judge } from "./judge.ts";
import { CheckRequest } from "./request.ts";
import { Sharing, type StartSource } from "./sharing.ts";
import type { Waits } from "./waits.ts";
import { warnOfUnreadFacts } from "./warnings.ts";

/** What a live check is decided with. */
export interface CheckContext {
  readonly evaluation: Evaluation;
  /** Absent where the store cannot share starts. */
  readonly starts: StartSource | undefined;
  /** Absent where the check cannot wait. */
  readonly waits?: Waits | undefined;
}

/** The policy, the candidate, and the policy before, under which a check may still be waiting. */
const judgesKept = 3;

/** Puts a session's live checks to its policy and its candidate. */
export class Checker {
  readonly #history: History;
  /** The newest last. */
  readonly #judges: Judge[];

  constructor(evaluation: Evaluation, history: History) {
    this.#history = history;
    this.#judges = [new Judge(evaluation.policy, evaluation, history)];
    if (evaluation.candidate !== undefined) this.#judge(evaluation.candidate, evaluation);
  }

  /** Nothing, unless a policy has rules for `Shared_Window`. */
  sharingFor({ evaluation, starts }: CheckContext, request: CheckRequest): Sharing | undefined {
    const { policy, candidate } = evaluation;
    if (!policy.shares && !candidate?.shares) return undefined;
    const sharing = new Sharing(this.#history, request, starts);
    for (const each of [policy, candidate])
      if (each) this.#judge(each, evaluation).addWindows(request, sharing.windows);
    return sharing;
  }

  /** Throws `StartsNeeded` or `AnswersNeeded` if it cannot decide yet. */
  decide(
    context: CheckContext,
    request: CheckRequest,
    sharing: Sharing | undefined,
    isPreview = false,
  ): Decision[] {
    const { policy, candidate, warn } = context.evaluation;
    for (let at = 0; at < request.metadata.length; at++)
      if (request.metadata[at]?.length)
        warnOfUnreadFacts(policy, request.proposals[at] as Proposal, warn, candidate);
    const decisions = this.#decideUnder(policy, context, request, sharing);
    if (candidate === undefined || isPreview) return decisions;
    return this.#decideUnder(candidate, context, request, sharing).map((other, at) => {
      const decision = decisions[at] as Decision;
      const agrees = other.verdict === decision.verdict && isSameSet(other.transforms, decision.transforms);
      return agrees ? decision : { ...decision, candidate: other };
    });
  }

  /**
   * A reason's words may hold the time, and would then never be those that were approved. Gives the reasons as
   * they would have read when `asked` was, if the same rules give them and the question holds them all.
   */
  reasonsWhenAsked(
    { evaluation }: CheckContext,
    request: CheckRequest,
    reasons: readonly Reason[],
    asked: Asked,
  ): readonly Reason[] | undefined {
    if (asked.at === undefined) return undefined;
    const untimed = request.proposals.map((proposal) => ({ ...proposal, at: undefined }));
    const earlier = new CheckRequest(untimed, request.current, this.#history, asked.at);
    const [then] = this.#judge(evaluation.policy, evaluation).decide(earlier) as [Decision];
    return then.verdict === "ask" && rulesOf(then.reasons) === rulesOf(reasons) && covers(asked, then.reasons)
      ? then.reasons
      : undefined;
  }

  #decideUnder(
    policy: Policy,
    { evaluation, waits }: CheckContext,
    request: CheckRequest,
    sharing: Sharing | undefined,
  ): Decision[] {
    const judge = this.#judge(policy, evaluation);
    if (sharing === undefined) return judge.decide(request, waits);
    try {
      return judge.decide(request, waits);
    } finally {
      // Comes before a need for answers, which the missing starts may make needless.
      sharing.requireLoaded();
    }
  }

  #judge(policy: Policy, evaluation: Evaluation): Judge {
    for (let at = 0; at < this.#judges.length; at++) {
      const known = this.#judges[at] as Judge;
      if (known.policy === policy && known.evaluation.functors === evaluation.functors) return known;
    }
    const judge = new Judge(policy, evaluation, this.#history);
    if (this.#judges.push(judge) > judgesKept) this.#judges.shift();
    return judge;
  }
}

function rulesOf(reasons: readonly Reason[]): string {
  return JSON.stringify(reasons.map(({ rule }) => rule));
}
