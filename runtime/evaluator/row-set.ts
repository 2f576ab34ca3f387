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
/** Long rows are charged for, or a rule that doubles a text would exhaust memory within the limit. */
const CHARACTERS_A_STEP = 8;

export class RowSet<R extends Row> implements Rows<R> {
  readonly rows: R[] = [];
  readonly #meter: Meter;
  /** The first row with each leading text. That is often a message's ID, and then no key need be built. */
  #byLead: Map<string, R> | undefined;
  #byKey: Map<unknown, R> | undefined;

  constructor(meter: Meter) {
    this.#meter = meter;
  }

  /** Returns whether the set learned anything. */
  add(row: R): boolean {
    const known = this.rows.length < FEW_ROWS ? this.#findAmongFew(row) : this.#findAmongMany(row);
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
    for (const other of this.rows) if (sameColumns(row, other, width)) return other;
    return undefined;
  }

  #findAmongMany(row: R): R | undefined {
    if (!this.#byLead) {
      this.#byLead = new Map();
      for (const other of this.rows) this.#findOrEnter(other, this.#byLead);
    }
    return this.#findOrEnter(row, this.#byLead);
  }

  #findOrEnter(row: R, byLead: Map<string, R>): R | undefined {
    const width = widthOf(row);
    let lead: string | undefined;
    let characters = 0;
    for (let column = 0; column < width; column++) {
      const value = row[column];
      // Only its key tells how large a record is.
      if (typeof value === "object") return this.#findOrEnterByKey(row, width);
      if (typeof value !== "string") continue;
      lead ??= value;
      characters += value.length;
    }
    if (lead === undefined) return this.#findOrEnterByKey(row, width);
    const first = byLead.get(lead);
    if (first) return sameColumns(row, first, width) ? first : this.#findOrEnterByKey(row, width);
    this.#charge(characters);
    byLead.set(lead, row);
    return undefined;
  }

  #findOrEnterByKey(row: R, width: number): R | undefined {
    this.#byKey ??= new Map();
    const key = keyOf(row, width);
    const known = this.#byKey.get(key);
    if (known) return known;
    this.#charge(typeof key === "string" ? key.length : 0);
    this.#byKey.set(key, row);
    return undefined;
  }

  #charge(characters: number): void {
    this.#meter.spend(STEPS_A_ROW + Math.floor(characters / CHARACTERS_A_STEP));
  }
}

function sameColumns(left: Row, right: Row, width: number): boolean {
  let column = 0;
  while (column < width && equal(left[column], right[column])) column++;
  return column === width;
}
