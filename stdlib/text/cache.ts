export interface CacheBounds {
  readonly entries: number;
  /** The total length of the texts kept. A longer text is kept alone, until the next new one. */
  readonly characters: number;
  /** A shorter text is kept only among the latest few, as hashing it would cost what computing does. */
  readonly shortest?: number;
}

const latestCount = 8;

/** Remembers what a pure function gave for a text. When full, it starts again empty. */
export class TextCache<Result> {
  readonly #compute: (text: string) => Result;
  readonly #bounds: CacheBounds;
  // Searched before the map: comparing a string with itself is free, while hashing a new one reads all of it.
  readonly #latestTexts: string[] = [];
  readonly #latestResults: Result[] = [];
  #newest = -1;
  readonly #results = new Map<string, Result>();
  #characters = 0;

  constructor(compute: (text: string) => Result, bounds: CacheBounds) {
    this.#compute = compute;
    this.#bounds = bounds;
  }

  get(text: string): Result {
    const texts = this.#latestTexts;
    for (let age = 0; age < texts.length; age++) {
      const slot = (this.#newest - age) & (latestCount - 1);
      if (texts[slot] === text) return this.#latestResults[slot] as Result;
    }
    const result = text.length < (this.#bounds.shortest ?? 0) ? this.#compute(text) : this.#stored(text);
    this.#newest = (this.#newest + 1) & (latestCount - 1);
    texts[this.#newest] = text;
    this.#latestResults[this.#newest] = result;
    return result;
  }

  #stored(text: string): Result {
    const known = this.#results.get(text);
    if (known !== undefined || this.#results.has(text)) return known as Result;
    const result = this.#compute(text);
    this.#characters += text.length;
    if (this.#results.size >= this.#bounds.entries || this.#characters > this.#bounds.characters) {
      this.#results.clear();
      this.#latestTexts.length = 0;
      this.#latestResults.length = 0;
      this.#newest = -1;
      this.#characters = text.length;
    }
    this.#results.set(text, result);
    return result;
  }
}
