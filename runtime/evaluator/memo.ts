import { Keys } from "./keys.ts";
import type { Row } from "./row.ts";
import type { Scope, Temporary } from "./scope.ts";

/** The answers of one function, kept until the check ends. */
export interface Memo<T> {
  keyOf(values: Row): unknown;
  get(key: unknown): T | undefined;
  set(key: unknown, value: T): T;
}

const BYTES = { anAnswer: 96, aRow: 80 };

/** Most functions are asked one question a check, so the first answer needs no map. */
export class CheckMemo<T> implements Memo<T>, Temporary {
  readonly #scope: Scope;
  #firstKey: unknown;
  #first: T | undefined;
  #others: Map<unknown, T> | undefined;
  #keys: Keys | undefined;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  keyOf(values: Row): unknown {
    this.#keys ??= new Keys();
    return this.#keys.of(values);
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
      this.#scope.meter.hold(BYTES.anAnswer + (Array.isArray(value) ? BYTES.aRow * value.length : 0));
      this.#others ??= new Map();
      this.#others.set(key, value);
    }
    return value;
  }

  clear(): void {
    this.#firstKey = this.#first = this.#others = undefined;
    this.#keys?.forget();
  }
}
