import { setTimeout as sleep } from "node:timers/promises";
import type { Supervise } from "../sessions/served-log.ts";
import { withTimeLimit } from "../time-limit.ts";

export interface Turn {
  /** Who answers for a slow check: a principal, under one policy. */
  readonly account: string;
  /** Whether the policy calls the operator's code, which the runtime's own time limit cannot stop. */
  readonly callsFunctors: boolean;
  readonly argsLength: number;
}

type Check<Result> = (supervise: Supervise) => Promise<Result>;

/** A check that holds the thread for longer makes its account slow. */
const slowMilliseconds = 100;
/** How long an account stays slow. */
const probationMilliseconds = 10_000;
/** With less new text than this, no single step of an honest policy takes long. */
const smallLength = 2 ** 16;

class OutOfTurn extends Error {}

/**
 * Checks share the serving thread. Each has a time limit, and those of an account that has lately been slow
 * run one at a time, each followed by a rest of its own length in which everyone else is served.
 */
export class Pacer {
  readonly #limit: number;
  readonly #trustsPolicies: boolean;
  readonly #slow = new Map<string, { queue: Promise<unknown>; readonly expiry: NodeJS.Timeout }>();
  /** Holds at most one check of each slow account, so that they take turns. */
  #lane: Promise<unknown> = Promise.resolve();
  #restUntil = 0;

  /** `trustsPolicies` where whoever can upload a policy has power over every session anyway. */
  constructor(limitMilliseconds: number, trustsPolicies: boolean) {
    this.#limit = limitMilliseconds;
    this.#trustsPolicies = trustsPolicies;
  }

  /** `check` is called again if its account became slow while it waited for the store. */
  async run<Result>(turn: Turn, check: Check<Result>): Promise<Result> {
    const { account, callsFunctors, argsLength } = turn;
    const slow = this.#slow.get(account);
    if (slow) {
      const result = slow.queue.then(() => this.#inLane(account, check));
      slow.queue = result.catch(() => {});
      return result;
    }
    try {
      return await check((evaluate, backlog) => {
        if (this.#slow.has(account)) throw new OutOfTurn();
        // The watchdog starts a thread, which costs more than the rest of a check.
        const isRoutine = this.#trustsPolicies && !callsFunctors && backlog + argsLength < smallLength;
        return this.#timed(account, isRoutine ? evaluate : () => withTimeLimit(this.#limit, evaluate));
      });
    } catch (error) {
      if (error instanceof OutOfTurn) return this.run(turn, check);
      throw error;
    }
  }

  #inLane<Result>(account: string, check: Check<Result>): Promise<Result> {
    const result = this.#lane
      .then(() => this.#rested())
      .then(() => check((evaluate) => this.#timed(account, () => withTimeLimit(this.#limit, evaluate))));
    this.#lane = result.catch(() => {});
    return result;
  }

  async #rested(): Promise<void> {
    while (performance.now() < this.#restUntil) await sleep(this.#restUntil - performance.now());
  }

  #timed<Result>(account: string, evaluate: () => Result): Result {
    const start = performance.now();
    try {
      return evaluate();
    } finally {
      const elapsed = performance.now() - start;
      if (elapsed > slowMilliseconds) this.#markSlow(account);
      if (this.#slow.has(account)) this.#restUntil = start + 2 * elapsed;
    }
  }

  #markSlow(account: string): void {
    const known = this.#slow.get(account);
    if (known) known.expiry.refresh();
    else {
      const expiry = setTimeout(() => this.#slow.delete(account), probationMilliseconds).unref();
      this.#slow.set(account, { queue: Promise.resolve(), expiry });
    }
  }
}
