import type { Failure } from "../../runtime/evaluator/failure.ts";
import type { Atom, Rule, Variable } from "../core/program.ts";
import type { Cell, Numbering } from "./values.ts";

/** How a row was first derived. INVARIANT: the premises of a certain row were certain before it. */
export interface Derivation {
  readonly rule: Rule;
  readonly bindings: ReadonlyMap<Variable, Cell>;
  readonly premises: ReadonlyMap<Atom, Row>;
}

export interface Row {
  readonly cells: readonly Cell[];
  /** Present exactly on a doubtful row. */
  doubt?: Failure;
  derivation?: Derivation;
}

export interface Rows {
  /** The rows that agree with `pattern` wherever both have a value. */
  matching(pattern: readonly Cell[]): Iterable<Row>;
}

export function agrees(cells: readonly Cell[], pattern: readonly Cell[], numbering: Numbering): boolean {
  return pattern.every((wanted, at) => {
    const cell = cells[at];
    return wanted === undefined || cell === undefined || numbering.same(cell, wanted);
  });
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

interface Index {
  readonly columns: readonly number[];
  readonly buckets: Map<string, Row[]>;
  /** How many of the table's whole rows are in `buckets`. */
  filled: number;
}

/** A set of rows, with a hash index for each set of columns that is looked up. */
export class Table implements Rows {
  readonly #numbering: Numbering;
  readonly #rows = new Map<string, Row>();
  readonly #whole: Row[] = [];
  /** Rows with an unknown column, which no index can place. */
  readonly #partial: Row[] = [];
  readonly #indexes = new Map<string, Index>();

  constructor(numbering: Numbering) {
    this.#numbering = numbering;
  }

  get size(): number {
    return this.#rows.size;
  }

  all(): Row[] {
    return [...this.#rows.values()];
  }

  /** Whether `add` would change the table. */
  lacks({ cells, doubt }: Row): boolean {
    const present = this.#rows.get(this.#numbering.keyOf(cells));
    return !present || (present.doubt !== undefined && doubt === undefined);
  }

  add(row: Row): void {
    const key = this.#numbering.keyOf(row.cells);
    const present = this.#rows.get(key);
    if (!present) {
      this.#rows.set(key, row);
      (row.cells.includes(undefined) ? this.#partial : this.#whole).push(row);
    } else if (present.doubt && !row.doubt) {
      present.doubt = undefined;
      present.derivation = row.derivation;
    }
  }

  matching(pattern: readonly Cell[]): readonly Row[] {
    const whole = this.#wholeMatching(pattern);
    if (this.#partial.length === 0) return whole;
    return [...whole, ...this.#partial.filter((row) => agrees(row.cells, pattern, this.#numbering))];
  }

  #wholeMatching(pattern: readonly Cell[]): readonly Row[] {
    const wanted = pattern.filter((cell) => cell !== undefined);
    if (wanted.length === 0) return this.#whole;
    const key = this.#numbering.keyOf(wanted);
    if (wanted.length < pattern.length) return this.#indexFor(pattern).buckets.get(key) ?? [];
    const row = this.#rows.get(key);
    return row ? [row] : [];
  }

  #indexFor(pattern: readonly Cell[]): Index {
    const columns = [...pattern.keys()].filter((at) => pattern[at] !== undefined);
    const name = columns.join();
    const index = this.#indexes.get(name) ?? { columns, buckets: new Map(), filled: 0 };
    this.#indexes.set(name, index);
    for (const row of this.#whole.slice(index.filled)) {
      append(index.buckets, this.#numbering.keyOf(columns.map((at) => row.cells[at])), row);
    }
    index.filled = this.#whole.length;
    return index;
  }
}
