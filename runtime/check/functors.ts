// A call of an `async` functor that has no answer yet fails, as a division by zero would. Its row is then in
// doubt, and any false condition of the rule, ancestry included, drops the row and the doubt with it. So the
// calls that are named in a decision's errors are just those that the decision still depends on.
import type { Decision, Reason } from "../decision.ts";
import { Unanswered } from "../evaluator/functor.ts";
import type { Value } from "../evaluator/value.ts";
import type { FunctorAnswers, FunctorCall } from "../history/answers.ts";
import type { Waiting } from "../options.ts";

type Functor = (...args: unknown[]) => unknown;

const marker = /has not answered call (\d+)/;

/** Functors that have returned a promise without being declared `async`. */
const promising = new WeakSet<Functor>();

export function isAsync(functor: unknown): boolean {
  return Object.prototype.toString.call(functor) === "[object AsyncFunction]";
}

export class MissingAnswer extends Unanswered {
  readonly call: FunctorCall;
  readonly ask: (waiting: Waiting) => unknown;
  /** The promise of a call that was made before the functor was known to wait. */
  early: Promise<unknown> | undefined;

  constructor(call: FunctorCall, number: number, ask: (waiting: Waiting) => unknown) {
    super(`@${call.name} has not answered call ${number}`);
    this.call = call;
    this.ask = ask;
  }
}

/** Stands between one policy's evaluator and the application's functors. */
export class FunctorCalls {
  /** What the evaluator is given. */
  readonly functors: Record<string, unknown> = Object.create(null);
  readonly #answers: FunctorAnswers;
  readonly #missing: MissingAnswer[] = [];
  readonly #byCall = new Map<FunctorCall, MissingAnswer>();
  #canWait = false;
  #revision: number;
  #threwNow = false;
  #threwBefore = false;

  constructor(names: readonly string[], given: unknown, answers: FunctorAnswers) {
    this.#answers = answers;
    this.#revision = answers.revision;
    for (const name of names) {
      const functor: unknown = Reflect.get(Object(given), name);
      // The engine reports one that is missing.
      if (typeof functor !== "function" || functor === Reflect.get(Object.prototype, name)) continue;
      const isDeclared = isAsync(functor);
      this.functors[name] = (...args: Value[]): unknown =>
        this.#call(name, functor as Functor, isDeclared, given, args);
    }
  }

  beginCheck(canWait: boolean): void {
    this.#canWait = canWait;
    this.#threwBefore ||= this.#threwNow;
    this.#threwNow = false;
  }

  /** Whether a decision rests on something that the evaluator remembers and that no longer holds. */
  isOutdated(decisions: readonly Decision[]): boolean {
    const mayRecover = this.#threwBefore && !this.#threwNow;
    const isStale = (reason: Reason): boolean =>
      reason.kind === "error" &&
      (this.missingIn(reason)?.call.answer !== undefined ||
        (mayRecover && reason.message.includes(" threw: ")));
    return (
      this.#revision !== this.#answers.revision || decisions.some(({ reasons }) => reasons.some(isStale))
    );
  }

  /** Tells it that the evaluator starts anew. */
  restart(): void {
    this.#revision = this.#answers.revision;
    this.#threwBefore = this.#threwNow = false;
  }

  missingIn({ kind, message }: Reason): MissingAnswer | undefined {
    if (kind !== "error" || this.#missing.length === 0) return undefined;
    return this.#missing[Number(marker.exec(message)?.[1])];
  }

  #call(name: string, functor: Functor, isDeclared: boolean, self: unknown, args: Value[]): unknown {
    const waits = isDeclared || (this.#canWait && promising.has(functor));
    if (waits || this.#answers.knows(name)) {
      const call = this.#answers.callOf(name, args);
      if (call.answer !== undefined) return call.answer;
      if (waits) throw this.#missingAnswer(call, functor, self);
    }
    let value: unknown;
    try {
      value = functor.apply(self, args);
    } catch (error) {
      this.#threwNow = true;
      throw error;
    }
    if (!(value instanceof Promise)) return value;
    // Left alone, a rejected promise would end the host's process.
    value.catch(() => undefined);
    promising.add(functor);
    const missing = this.#missingAnswer(this.#answers.callOf(name, args), functor, self);
    missing.early = value;
    throw missing;
  }

  #missingAnswer(call: FunctorCall, functor: Functor, self: unknown): MissingAnswer {
    let missing = this.#byCall.get(call);
    if (missing === undefined) {
      missing = new MissingAnswer(call, this.#missing.length, (waiting) =>
        functor.call(self, ...call.args, waiting),
      );
      this.#missing.push(missing);
      this.#byCall.set(call, missing);
    }
    return missing;
  }
}

/** The reason, saying what became of the call that it names. */
export function reworded(reason: Reason, outcome: string): Reason {
  return { ...reason, message: reason.message.replace(marker, () => outcome) };
}
