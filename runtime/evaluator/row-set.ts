import type { Meter } from "./meter.ts";
import { doubtIn, equal, keyOf, type Row, widthOf } from "./row.ts";

/** Where a rule puts what it derives. */
export interface Sink<R extends Row> {
  add(row: R): void;
}

/** Distinct rows, in which a certain row replaces the doubtful one with the same columns. */
export interface Rows<R extends Row> extends Sink<R> {
  readonly rows: readonly R[];
}

const FEW_ROWS = 8;
const STEPS_A_ROW = 25;
/** Long keys are charged for, or a rule that doubles a text would exhaust memory within the limit. */
const CHARACTERS_A_STEP = 8;

export class RowSet<R extends Row> implements Rows<R> {
  readonly rows: R[] = [];
  readonly #meter: Meter;
  #byKey: Map<unknown, R> | undefined;

  constructor(meter: Meter) {
    this.#meter = meter;
  }

  /** Returns whether the set learned anything. */
  add(row: R): boolean {
    const known = this.rows.length < FEW_ROWS ? this.#findAmongFew(row) : this.#findOrEnter(row);
    if (!known) {
      this.rows.push(row);
      return true;
    }
    if (!doubtIn(known) || doubtIn(row)) return false;
    // In place, so that indexes which hold the row see it become certain.
    (known as Row as unknown[])[known.length - 1] = undefined;
    return true;
  }

  #findAmongFew(row: R): R | undefined {
    const width = widthOf(row);
    for (const other of this.rows) {
      let column = 0;
      while (column < width && equal(row[column], other[column])) column++;
      if (column === width) return other;
    }
    return undefined;
  }

  #findOrEnter(row: R): R | undefined {
    const width = widthOf(row);
    this.#byKey ??= new Map(this.rows.map((other) => [keyOf(other, width), other]));
    const key = keyOf(row, width);
    const known = this.#byKey.get(key);
    if (known) return known;
    this.#meter.spend(
      STEPS_A_ROW + (typeof key === "string" ? Math.floor(key.length / CHARACTERS_A_STEP) : 0),
    );
    this.#byKey.set(key, row);
    return undefined;
  }
}
