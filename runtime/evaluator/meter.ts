import type { CheckLimits } from "./limits.ts";

/** How many steps pass between two looks at the limits. */
const STRIDE = 128;

/** Counts a check's work, and throws once it is past a limit. */
export class Meter {
  readonly #limits: CheckLimits;
  #pending = 0;
  #spent = 0;
  /** 0 until the first look, so that a short check never reads the clock. */
  #startedAt = 0;

  constructor(limits: CheckLimits) {
    this.#limits = limits;
  }

  restart(): void {
    this.#pending = this.#spent = this.#startedAt = 0;
  }

  spend(steps: number): void {
    this.#pending += steps;
    if (this.#pending > STRIDE) this.#settle();
  }

  /** Runs work that is not the check's own. It calls `restart` to give each message a budget. */
  aside(work: () => void): void {
    const pending = this.#pending;
    const spent = this.#spent;
    const startedAt = this.#startedAt;
    const elapsed = startedAt && Date.now() - startedAt;
    work();
    this.#pending = pending;
    this.#spent = spent;
    this.#startedAt = startedAt && Date.now() - elapsed;
  }

  #settle(): void {
    const { work, milliseconds } = this.#limits;
    this.#spent += this.#pending;
    this.#pending = 0;
    if (this.#spent > work) throw new RangeError(`it passed the work limit of ${work} steps`);
    const now = Date.now();
    this.#startedAt ||= now;
    if (now - this.#startedAt > milliseconds)
      throw new RangeError(`it passed the time limit of ${milliseconds} ms`);
  }
}
