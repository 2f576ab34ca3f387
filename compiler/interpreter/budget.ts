export class WorkLimitError extends Error {}

export const defaultWork = 100_000_000;

/** What a stored row costs, in visited rows. It bounds memory as well as time. */
export const storedRowCost = 50;

/** Counts steps of work, so that a program with no finite model still ends. */
export class Budget {
  readonly #limit: number;
  #spent = 0;
  #spentEarlier = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  spend(steps: number): void {
    this.#spent += steps;
    if (this.#spent > this.#limit) {
      throw new WorkLimitError(`the evaluation takes more than ${this.#limit} steps of work`);
    }
  }

  /** All that was spent, across renewals. */
  get total(): number {
    return this.#spentEarlier + this.#spent;
  }

  renew(): void {
    this.#spentEarlier = this.total;
    this.#spent = 0;
  }
}
