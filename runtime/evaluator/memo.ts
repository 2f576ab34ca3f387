import type { Scope, Temporary } from "./scope.ts";

/** The answers of one function, kept until the check ends. */
export interface Memo<T> {
  get(key: unknown): T | undefined;
  set(key: unknown, value: T): T;
}

/** Most functions are asked one question a check, so the first answer needs no map. */
export class CheckMemo<T> implements Memo<T>, Temporary {
  readonly #scope: Scope;
  #firstKey: unknown;
  #first: T | undefined;
  #others: Map<unknown, T> | undefined;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  get(key: unknown): T | undefined {
    return key === this.#firstKey ? this.#first : this.#others?.get(key);
  }

  set(key: unknown, value: T): T {
    if (this.#first === undefined) {
      this.#firstKey = key;
      this.#first = value;
      this.#scope.temporaries.push(this);
    } else {
      this.#others ??= new Map();
      this.#others.set(key, value);
    }
    return value;
  }

  clear(): void {
    this.#firstKey = this.#first = this.#others = undefined;
  }
}
