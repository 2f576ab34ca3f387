import { failed } from "./failure.ts";
import { agrees, keyOf, noRows, type Row } from "./row.ts";

/** Rows that can be listed, or found by some of their columns. */
export interface Store<R extends Row> {
  all(): readonly R[];
  /** Declares an index. It is built when it is first used. */
  by(...columns: number[]): Lookup<R>;
}

export interface Lookup<R extends Row> {
  /** The rows that agree with `keys`. An unknown key or column agrees with anything. */
  find(...keys: unknown[]): readonly R[];
}

/** Up to this many rows, comparing each is quicker than hashing the key. */
const FEW_ROWS = 4;

/** INVARIANT: `all` returns one array for as long as rows are only appended, and a new one otherwise. */
export abstract class IndexedRows<R extends Row> implements Store<R> {
  private indexes: Index<R>[] | undefined;

  abstract all(): readonly R[];

  by(...columns: number[]): Lookup<R> {
    const index = new Index(this, columns);
    this.indexes ??= [];
    this.indexes.push(index);
    return index;
  }

  /** Lets go of the rows that the indexes hold. */
  dropIndexes(): void {
    if (this.indexes) for (const index of this.indexes) index.reset(noRows);
  }
}

/** A store over an array that somebody else owns. */
export class ListedRows<R extends Row> extends IndexedRows<R> {
  private readonly list: () => readonly R[];

  constructor(list: () => readonly R[]) {
    super();
    this.list = list;
  }

  all(): readonly R[] {
    return this.list();
  }
}

/** The facts that a policy states, shared by all of its sessions. */
export function facts<R extends Row>(rows: readonly R[]): Store<R> {
  return new ListedRows(() => rows);
}

class Index<R extends Row> implements Lookup<R> {
  private readonly store: Store<R>;
  private readonly columns: readonly number[];
  private rows: readonly R[] = noRows;
  private indexed = 0;
  private buckets: Map<unknown, R[]> | undefined;
  /** For each set of key columns that is unknown in some row, the key of one such row. */
  private partialKeys: Row[] | undefined;

  constructor(store: Store<R>, columns: readonly number[]) {
    this.store = store;
    this.columns = columns;
  }

  reset(rows: readonly R[]): void {
    this.rows = rows;
    this.indexed = 0;
    this.buckets = this.partialKeys = undefined;
  }

  find(...keys: unknown[]): readonly R[] {
    const rows = this.store.all();
    if (rows.length <= FEW_ROWS || keys.some(failed)) return this.scan(rows, keys);
    if (rows !== this.rows) this.reset(rows);
    this.buckets ??= new Map();
    const buckets = this.buckets;
    for (; this.indexed < rows.length; this.indexed++) this.insert(buckets, rows[this.indexed] as R);
    const found: readonly R[] = buckets.get(keyOf(keys)) ?? noRows;
    if (!this.partialKeys) return found;
    const masked = (partial: Row): Row =>
      partial.map((value, place) => (failed(value) ? value : keys[place]));
    return found.concat(...this.partialKeys.map((partial) => buckets.get(keyOf(masked(partial))) ?? noRows));
  }

  private scan(rows: readonly R[], keys: Row): readonly R[] {
    const columns = this.columns;
    let found: R[] | undefined;
    for (const row of rows) {
      let place = 0;
      while (place < columns.length && agrees(row[columns[place] as number], keys[place])) place++;
      if (place < columns.length) continue;
      if (found) found.push(row);
      else found = [row];
    }
    return found ?? noRows;
  }

  private insert(buckets: Map<unknown, R[]>, row: R): void {
    const values = this.columns.map((column) => row[column]);
    if (values.some(failed)) {
      this.partialKeys ??= [];
      const alike = (other: Row): boolean =>
        other.every((value, place) => failed(value) === failed(values[place]));
      if (!this.partialKeys.some(alike)) this.partialKeys.push(values);
    }
    const key = keyOf(values);
    const bucket = buckets.get(key);
    if (bucket) bucket.push(row);
    else buckets.set(key, [row]);
  }
}
