import { keyOf, type Row } from "./row.ts";

/** A longer text stands in a key by its number, since a key is a copy of what it holds. */
export const SHORT_TEXT = 256;
/** Engines hash a longer text by its length alone, which would make pages of one size collide. */
const HASHED_WHOLE = 16_000;
const SAMPLE = 64;

/** Makes `Map` keys for rows, without copying long texts. */
export class Keys {
  #numbers: Map<string, number> | undefined;
  /** The first text with each beginning, middle and end. */
  #samples: Map<string, string> | undefined;

  of(values: Row, count: number = values.length): unknown {
    return keyOf(values, count, this.#abbreviate);
  }

  /** Lets go of the texts. Keys made before mean nothing afterwards. */
  forget(): void {
    this.#numbers = this.#samples = undefined;
  }

  readonly #abbreviate = (text: string): string | undefined => {
    if (text.length <= SHORT_TEXT) return undefined;
    if (text.length <= HASHED_WHOLE) return `#${this.#numberOf(text)};`;
    const middle = text.length >> 1;
    const sample = `${text.length}:${text.slice(0, SAMPLE)}${text.slice(middle, middle + SAMPLE)}${text.slice(-SAMPLE)}`;
    this.#samples ??= new Map();
    if (!this.#samples.has(sample)) this.#samples.set(sample, text);
    if (this.#samples.get(sample) === text) return `~${this.#numberOf(sample)};`;
    let pieces = "";
    for (let start = 0; start < text.length; start += HASHED_WHOLE)
      pieces += `${this.#numberOf(text.slice(start, start + HASHED_WHOLE))},`;
    return `(${pieces})`;
  };

  #numberOf(text: string): number {
    this.#numbers ??= new Map();
    const number = this.#numbers.get(text) ?? this.#numbers.size;
    this.#numbers.set(text, number);
    return number;
  }
}
