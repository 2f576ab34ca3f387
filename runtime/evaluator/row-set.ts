import { Keys, SHORT_TEXT } from "./keys.ts";
import type { Meter } from "./meter.ts";
import { doubtIn, equal, type Row, widthOf } from "./row.ts";

/** Where a rule puts what it derives. */
export interface Sink<R extends Row> {
  /** `made` is the length of the row's texts that the rule computed. The others are stored anyway. */
  add(row: R, made?: number): void;
}

/** Distinct rows, in which a certain row replaces the doubtful one with the same columns. */
export interface Rows<R extends Row> extends Sink<R> {
  readonly rows: readonly R[];
}

const FEW_ROWS = 8;
const STEPS_A_ROW = 25;
const CHARACTERS_A_STEP = 8;
/** A row, its place in the set, and in an index of it. */
const BYTES_A_ROW = 192;

/** For `Sink.add`: the length of the values that are texts. */
export function lengthOf(...values: unknown[]): number {
  let length = 0;
  for (const value of values) if (typeof value === "string") length += value.length;
  return length;
}

export class RowSet<R extends Row> implements Rows<R> {
  readonly rows: R[] = [];
  readonly #meter: Meter;
  /** The first row with each leading text. That is often a message's ID, and then no key need be built. */
  #byLead: Map<string, R> | undefined;
  #byKey: Map<unknown, R> | undefined;
  #keys: Keys | undefined;

  constructor(meter: Meter) {
    this.#meter = meter;
  }

  /** Returns whether the set learned anything. */
  add(row: R, made = 0): boolean {
    const known = this.rows.length < FEW_ROWS ? this.#findAmongFew(row) : this.#findAmongMany(row);
    if (!known) {
      if (made > 0) this.#meter.hold(2 * made);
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
    for (let column = 0; column < width; column++) {
      const value = row[column];
      // Only its key tells how large a record is.
      if (typeof value === "object") return this.#findOrEnterByKey(row, width);
      if (typeof value === "string" && value.length <= SHORT_TEXT) lead ??= value;
    }
    if (lead === undefined) return this.#findOrEnterByKey(row, width);
    const first = byLead.get(lead);
    if (first) return sameColumns(row, first, width) ? first : this.#findOrEnterByKey(row, width);
    this.#charge(row, 0);
    byLead.set(lead, row);
    return undefined;
  }

  #findOrEnterByKey(row: R, width: number): R | undefined {
    this.#byKey ??= new Map();
    this.#keys ??= new Keys();
    const key = this.#keys.of(row, width);
    const known = this.#byKey.get(key);
    if (known) return known;
    this.#charge(row, typeof key === "string" ? key.length : 0);
    this.#byKey.set(key, row);
    return undefined;
  }

  #charge(row: R, keyLength: number): void {
    const meter = this.#meter;
    const text = meter.chargesAllText ? lengthOf(...row.flat(Number.POSITIVE_INFINITY)) : 0;
    meter.spend(STEPS_A_ROW + Math.floor(Math.max(keyLength, text) / CHARACTERS_A_STEP));
    meter.hold(BYTES_A_ROW + 8 * row.length + 2 * keyLength);
  }
}

function sameColumns(left: Row, right: Row, width: number): boolean {
  let column = 0;
  while (column < width && equal(left[column], right[column])) column++;
  return column === width;
}
