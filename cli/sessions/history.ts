export interface Inputs {
  readonly inherit?: string;
  readonly inputs?: readonly string[];
}

/** The messages that the next model call on a branch reads, in order. */
export class History {
  #ids: string[] = [];
  /** The last of this many leading messages read all those before it, so it can be inherited. */
  #inheritable = 0;

  get ids(): readonly string[] {
    return this.#ids;
  }

  /** The whole history as a message's inputs, without repeating what an earlier message lists. */
  asInputs(): Inputs {
    const inherit = this.#ids[this.#inheritable - 1];
    return { ...(inherit === undefined ? {} : { inherit }), inputs: this.#ids.slice(this.#inheritable) };
  }

  add(id: string): void {
    this.#ids.push(id);
  }

  /** Adds a message whose inputs are `asInputs()`. */
  addReader(id: string): void {
    this.#inheritable = this.#ids.push(id);
  }

  fork(): History {
    const fork = new History();
    fork.#ids = [...this.#ids];
    fork.#inheritable = this.#inheritable;
    return fork;
  }

  join(other: History): void {
    this.#ids = [...new Set([...this.#ids, ...other.#ids])];
  }

  keepLast(count: number): void {
    this.#ids = this.#ids.slice(Math.max(0, this.#ids.length - count));
    this.#inheritable = 0;
  }
}
