/** By nearest rank. */
function percentile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.ceil(share * sorted.length) - 1] ?? Number.NaN;
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export interface CheckTimes {
  /** The mean of each kind's median. One median over all would hide a slow kind behind the quick ones. */
  readonly cost: number;
  readonly p50: number;
  readonly p99: number;
}

/** The microseconds that checks took, by their kind. */
export class Samples {
  readonly #byKind = new Map<string, number[]>();

  add(kind: string, microseconds: number): void {
    const samples = this.#byKind.get(kind) ?? [];
    this.#byKind.set(kind, samples);
    samples.push(microseconds);
  }

  summary(): CheckTimes {
    const kinds = [...this.#byKind.values()];
    const all = kinds.flat();
    return { cost: sum(kinds.map(median)) / kinds.length, p50: median(all), p99: percentile(all, 0.99) };
  }
}
