/** Remembers recent answers for a while. A failure is never remembered. */
export class ExpiringCache<Value> {
  readonly #entries = new Map<string, { readonly value: Value; readonly expires: number }>();
  readonly #lifetime: number;
  readonly #capacity: number;

  constructor(lifetimeMilliseconds: number, capacity: number) {
    this.#lifetime = lifetimeMilliseconds;
    this.#capacity = capacity;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expires > Date.now() ? entry.value : undefined;
  }

  set(key: string, value: Value): void {
    this.#entries.delete(key);
    this.#entries.set(key, { value, expires: Date.now() + this.#lifetime });
    const [oldest = key] = this.#entries.keys();
    if (this.#entries.size > this.#capacity) this.#entries.delete(oldest);
  }

  async remember(key: string, compute: () => Promise<Value>): Promise<Value> {
    const known = this.get(key);
    if (known !== undefined) return known;
    const value = await compute();
    this.set(key, value);
    return value;
  }
}
