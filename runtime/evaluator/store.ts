import { Index, type Lookup } from "./lookup.ts";
import { noRows, type Row } from "./row.ts";

/** Rows that can be listed, or found by some of their columns. */
export interface Store<R extends Row> {
  all(): readonly R[];
  /** Declares an index. It is built when it is first used. */
  by(...columns: number[]): Lookup<R>;
}

/** INVARIANT: `all` returns one array for as long as rows are only appended, and a new one otherwise. */
export abstract class IndexedRows<R extends Row> implements Store<R> {
  #indexes: Index<R>[] | undefined;

  abstract all(): readonly R[];

  by(...columns: number[]): Lookup<R> {
    this.#indexes ??= [];
    for (const known of this.#indexes)
      if (known.columns.length === columns.length && known.leads(columns)) return known;
    const index = new Index(this, columns);
    for (const other of this.#indexes) {
      index.noteCoarser(other);
      other.noteCoarser(index);
    }
    this.#indexes.push(index);
    return index;
  }

  /** Lets go of the rows that the indexes hold. */
  dropIndexes(): void {
    if (this.#indexes) for (const index of this.#indexes) index.reset(noRows);
  }
}

/** A store over an array that somebody else owns. */
export class ListedRows<R extends Row> extends IndexedRows<R> {
  readonly #list: () => readonly R[];

  constructor(list: () => readonly R[]) {
    super();
    this.#list = list;
  }

  all(): readonly R[] {
    return this.#list();
  }
}

/** The facts that a policy states, shared by all of its sessions. */
export function facts<R extends Row>(rows: readonly R[]): Store<R> {
  return new ListedRows(() => rows);
}
