import type { Value } from "../evaluator/value.ts";

export type LoggedAnswer = readonly [functor: string, args: readonly Value[], answer: Value];

/** One call of a functor that waits. */
export interface FunctorCall {
  readonly name: string;
  readonly args: readonly Value[];
  answer: Value | undefined;
}

/** One level for each argument, so that a long text is never copied into a key. */
interface Branch {
  next?: Map<unknown, Branch>;
  call?: FunctorCall;
}

/** What functors that wait have answered in one session. An answer in the log is never asked for again. */
export class FunctorAnswers {
  /** Changes when an answer is replaced, which makes all that was derived from it wrong. */
  revision = 0;
  /** How many answers have been read from the log. */
  adopted = 0;
  readonly #byName = new Map<string, Branch>();
  readonly #unlogged = new Set<FunctorCall>();

  knows(name: string): boolean {
    return this.#byName.has(name);
  }

  callOf(name: string, args: readonly Value[]): FunctorCall {
    let branch = branchAt(this.#byName, name);
    for (const arg of args) {
      branch.next ??= new Map();
      branch = branchAt(branch.next, typeof arg === "object" ? JSON.stringify(arg) : arg);
    }
    branch.call ??= { name, args, answer: undefined };
    return branch.call;
  }

  /** The first answer stands. */
  give(call: FunctorCall, answer: Value): void {
    if (call.answer !== undefined) return;
    call.answer = answer;
    this.#unlogged.add(call);
  }

  /** Another writer may have logged its answer before ours, and all must agree with the log. */
  adopt([name, args, answer]: LoggedAnswer): void {
    const call = this.callOf(name, args);
    if (call.answer !== undefined && JSON.stringify(call.answer) !== JSON.stringify(answer)) this.revision++;
    call.answer = answer;
    this.adopted++;
    this.#unlogged.delete(call);
  }

  takeUnlogged(): LoggedAnswer[] {
    const calls = [...this.#unlogged];
    this.#unlogged.clear();
    return calls.map(({ name, args, answer }) => structuredClone([name, args, answer as Value]));
  }
}

function branchAt<Key>(branches: Map<Key, Branch>, key: Key): Branch {
  const branch = branches.get(key) ?? {};
  branches.set(key, branch);
  return branch;
}
