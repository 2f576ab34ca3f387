import type { StartSource } from "../check/sharing.ts";
import type { Policy } from "../evaluator/policy.ts";
import { clockSeconds } from "../input/time.ts";
import type { NewStart, Owner, SharedStart, StartWindows } from "../shared-start.ts";

/** Below this, starts that have left their window are kept, in case a longer window comes to ask. */
const fewStarts = 100_000;

/** The starts that sessions in memory show each other. It outlives the sessions. */
export class SharedStarts implements StartSource {
  /** By owner and tool. */
  readonly #starts = new Map<string, NewStart[]>();
  #count = 0;
  #sweepAt = fewStarts;

  read(owner: Owner, windows: StartWindows): SharedStart[] {
    return [...windows].flatMap(([tool, after]) =>
      (this.#starts.get(keyOf(owner, tool)) ?? [])
        .map(({ start }) => start)
        .filter((start) => start[3] > after),
    );
  }

  add(owner: Owner, added: NewStart): void {
    const [, tool, , time] = added.start;
    const key = keyOf(owner, tool);
    const starts = this.#starts.get(key) ?? [];
    starts.push(added);
    this.#starts.set(key, starts);
    if (++this.#count > this.#sweepAt) this.#sweep(Math.min(time, clockSeconds()));
  }

  #sweep(now: number): void {
    for (const [key, starts] of this.#starts) {
      const kept = starts.filter(({ until }) => until > now);
      this.#count -= starts.length - kept.length;
      if (kept.length > 0) this.#starts.set(key, kept);
      else this.#starts.delete(key);
    }
    this.#sweepAt = Math.max(fewStarts, 2 * this.#count);
  }
}

function keyOf({ principal, tenant }: Owner, tool: string): string {
  return JSON.stringify([principal, tenant, tool]);
}

const ofPolicy = new WeakMap<Policy, SharedStarts>();

/**
 * For sessions that were given none. Were each to have its own, a limit across conversations would hold
 * within one and nobody would be told. A policy that replaces another inherits its starts.
 */
export function defaultStarts(policy: Policy, inherited?: SharedStarts): SharedStarts {
  const starts = ofPolicy.get(policy) ?? inherited ?? new SharedStarts();
  ofPolicy.set(policy, starts);
  return starts;
}
