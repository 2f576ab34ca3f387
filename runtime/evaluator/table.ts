import { noRows, type Row } from "./row.ts";
import { RowSet, type Sink } from "./row-set.ts";
import { type Lifetime, type Scope, type Temporary, versionOf } from "./scope.ts";
import { IndexedRows, type Store } from "./store.ts";

/** A relation that is derived whole, when it is first read. */
export interface Table<R extends Row> extends Store<R>, Sink<R> {
  /** The rows that the last round of recursive rules added or made certain. */
  readonly recent: readonly R[];
}

/** Relations that are derived together. */
export interface Stratum {
  table<R extends Row>(): Table<R>;
}

/** Runs `base` once, then `step` until a round adds nothing: semi-naive evaluation. */
export class Fixpoint implements Stratum, Temporary {
  readonly #scope: Scope;
  readonly #lifetime: Lifetime;
  readonly #base: () => void;
  readonly #step: (() => void) | undefined;
  readonly #tables: DerivedTable<Row>[] = [];
  #version = -1;

  constructor(scope: Scope, lifetime: Lifetime, base: () => void, step?: () => void) {
    this.#scope = scope;
    this.#lifetime = lifetime;
    this.#base = base;
    this.#step = step;
  }

  table<R extends Row>(): Table<R> {
    const table = new DerivedTable<R>(this, this.#scope);
    this.#tables.push(table);
    return table;
  }

  clear(): void {
    this.#version = -1;
    for (const table of this.#tables) table.clear();
  }

  ensure(): void {
    const version = versionOf(this.#scope, this.#lifetime);
    if (version === this.#version) return;
    this.clear();
    // Set first, because the rules read the tables that they fill.
    this.#version = version;
    if (this.#lifetime === "check") this.#scope.temporaries.push(this);
    try {
      this.#base();
      while (this.#tables.filter((table) => table.nextRound()).length > 0) this.#step?.();
    } catch (error) {
      this.clear();
      throw error;
    }
  }
}

class DerivedTable<R extends Row> extends IndexedRows<R> implements Table<R> {
  recent: readonly R[] = noRows;
  readonly #fixpoint: Fixpoint;
  readonly #scope: Scope;
  #set: RowSet<R>;
  #added: R[] = [];

  constructor(fixpoint: Fixpoint, scope: Scope) {
    super();
    this.#fixpoint = fixpoint;
    this.#scope = scope;
    this.#set = new RowSet(scope.meter);
  }

  all(): readonly R[] {
    this.#fixpoint.ensure();
    return this.#set.rows;
  }

  add(row: R, made?: number): void {
    if (this.#set.add(row, made)) this.#added.push(row);
  }

  nextRound(): boolean {
    this.recent = this.#added;
    this.#added = [];
    return this.recent.length > 0;
  }

  clear(): void {
    this.#set = new RowSet(this.#scope.meter);
    this.recent = noRows;
    this.#added = [];
    this.dropIndexes();
  }
}
