/** Lets the work under one key run one at a time, in the order in which it came. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  /** Rejects with what `late` gives, and never runs `work`, if its turn has not come within `milliseconds`. */
  async take<Result>(
    key: string,
    milliseconds: number,
    late: () => Error,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const earlier = this.#last.get(key);
    const working = earlier === undefined ? work() : within(milliseconds, late, earlier).then(work);
    const ended = Promise.allSettled([earlier, working]).then(() => {
      if (this.#last.get(key) === ended) this.#last.delete(key);
    });
    this.#last.set(key, ended);
    return working;
  }
}

export function within<Result>(
  milliseconds: number,
  late: () => Error,
  promise: Promise<Result>,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(late()), milliseconds);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
