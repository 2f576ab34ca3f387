import { failed } from "./failure.ts";
import { agrees, keyOfValue, noRows, type Row, unknownKey } from "./row.ts";

export interface Lookup<R extends Row> {
  /** The rows that agree with `keys`. An unknown key or column agrees with anything. */
  find(...keys: unknown[]): readonly R[];
}

/** Up to this many rows, comparing each is quicker than hashing a key. */
const FEW_ROWS = 4;

/** Rows are split by one more key column only once they are many, so no compound key is ever built. */
type Bucket<R> = R[] | Map<unknown, Bucket<R>>;

export class Index<R extends Row> implements Lookup<R> {
  readonly #store: { all(): readonly R[] };
  readonly columns: readonly number[];
  /** An index on the first of these columns. While that leaves few rows, this one need not be built. */
  #coarser: Index<R> | undefined;
  #rows: readonly R[] = noRows;
  #indexed = 0;
  #root: Bucket<R> | undefined;
  #hasUnknowns = false;

  constructor(store: { all(): readonly R[] }, columns: readonly number[]) {
    this.#store = store;
    this.columns = columns;
  }

  /** Whether its columns are the first of these. */
  leads(columns: readonly number[]): boolean {
    return this.columns.every((column, place) => column === columns[place]);
  }

  noteCoarser(other: Index<R>): void {
    if (other.leads(this.columns)) this.#coarser ??= other;
  }

  reset(rows: readonly R[]): void {
    this.#rows = rows;
    this.#indexed = 0;
    this.#root = undefined;
  }

  find(...keys: unknown[]): readonly R[] {
    const rows = this.#store.all();
    if (rows.length === 0) return noRows;
    if (rows.length <= FEW_ROWS || keys.some(failed)) return this.#filter(rows, keys, 0);
    const coarser = this.#coarser;
    if (coarser) {
      const candidates = coarser.#lookUp(rows, keys);
      if (candidates.length <= 2 * FEW_ROWS) return this.#filter(candidates, keys, coarser.columns.length);
      this.#coarser = undefined;
    }
    return this.#lookUp(rows, keys);
  }

  #lookUp(rows: readonly R[], keys: Row): readonly R[] {
    if (rows !== this.#rows) this.reset(rows);
    while (this.#indexed < rows.length) this.#root = this.#with(this.#root, rows[this.#indexed++] as R, 0);
    return this.#search(this.#root, keys, 0);
  }

  #search(bucket: Bucket<R> | undefined, keys: Row, depth: number): readonly R[] {
    if (!bucket) return noRows;
    if (Array.isArray(bucket))
      return depth === this.columns.length ? bucket : this.#filter(bucket, keys, depth);
    const found = this.#search(bucket.get(keyOfValue(keys[depth])), keys, depth + 1);
    const unsure = this.#hasUnknowns && bucket.get(unknownKey);
    return unsure ? found.concat(this.#search(unsure, keys, depth + 1)) : found;
  }

  #filter(rows: readonly R[], keys: Row, depth: number): readonly R[] {
    const columns = this.columns;
    let found: R[] | undefined;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] as R;
      let place = depth;
      while (place < columns.length && agrees(row[columns[place] as number], keys[place])) place++;
      if (place < columns.length) continue;
      if (found) found.push(row);
      else found = [row];
    }
    return found ?? noRows;
  }

  #with(bucket: Bucket<R> | undefined, row: R, depth: number): Bucket<R> {
    if (!bucket) return [row];
    if (Array.isArray(bucket)) {
      if (bucket.push(row) <= FEW_ROWS || depth === this.columns.length) return bucket;
      return bucket.reduce<Bucket<R>>((split, each) => this.#with(split, each, depth), new Map());
    }
    const key = keyOfValue(row[this.columns[depth] as number]);
    this.#hasUnknowns ||= key === unknownKey;
    const before = bucket.get(key);
    const after = this.#with(before, row, depth + 1);
    return after === before ? bucket : bucket.set(key, after);
  }
}
