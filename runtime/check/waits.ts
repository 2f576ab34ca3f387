import { describeThrown } from "../evaluator/functor.ts";
import type { Value } from "../evaluator/value.ts";
import type { FunctorAnswers, FunctorCall } from "../history/answers.ts";
import type { MissingAnswer } from "./functors.ts";

const mostAtOnce = 8;
/** A longer timer would fire at once. */
const longestTimer = 2 ** 31 - 1;

/** Checks that need one answer at the same time share the call. It gives its failure, if it fails. */
const underWay = new WeakMap<FunctorCall, Promise<string | undefined>>();

/** Stops a check, which has changed nothing, until these calls have been made. */
export class AnswersNeeded {
  readonly missing: readonly MissingAnswer[];
  readonly answers: FunctorAnswers;

  constructor(missing: readonly MissingAnswer[], answers: FunctorAnswers) {
    this.missing = missing;
    this.answers = answers;
  }
}

/** The waiting of one check. Its failures end with it. */
export class Waits {
  readonly failures = new Map<FunctorCall, string>();
  readonly #limit: number;
  #deadline: number | undefined;

  constructor(milliseconds: number) {
    this.#limit = milliseconds;
  }

  /** Repeats `attempt` until it needs no more answers. */
  async through<Result>(attempt: () => Result | Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof AnswersNeeded)) throw error;
        await Promise.all(error.missing.slice(0, mostAtOnce).map((each) => this.#await(each, error.answers)));
      }
    }
  }

  async #await(missing: MissingAnswer, answers: FunctorAnswers): Promise<void> {
    const { call } = missing;
    if (call.answer !== undefined) return;
    const asking = underWay.get(call) ?? this.#ask(missing, answers).finally(() => underWay.delete(call));
    underWay.set(call, asking);
    const failure = await asking;
    if (failure !== undefined) this.failures.set(call, failure);
  }

  async #ask(missing: MissingAnswer, answers: FunctorAnswers): Promise<string | undefined> {
    this.#deadline ??= performance.now() + this.#limit;
    const left = this.#deadline - performance.now();
    const late = `gave no answer within ${this.#limit} ms`;
    if (left <= 0) return late;
    const { early, expected } = missing;
    missing.early = undefined;
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(), Math.min(left, longestTimer));
    try {
      const answer = await new Promise((resolve, reject) => {
        stop.signal.addEventListener("abort", reject);
        Promise.resolve(early ?? missing.ask({ signal: stop.signal })).then(resolve, reject);
      });
      if (!expected?.fits(answer))
        return `answered with ${typeof answer} instead of a value of type ${expected?.type}`;
      answers.give(missing.call, structuredClone(answer) as Value);
      return undefined;
    } catch (error) {
      return stop.signal.aborted ? late : `threw: ${describeThrown(error)}`;
    } finally {
      clearTimeout(timer);
    }
  }
}
