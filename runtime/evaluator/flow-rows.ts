import type { Failure } from "./failure.ts";
import { Keys } from "./keys.ts";
import { Index } from "./lookup.ts";
import { doubtIn, type Row } from "./row.ts";

const BYTES_A_ROW = 192;

/** Numbers the distinct rows of a flow, so that a set of rows is a set of numbers. */
export class FlowRows {
  anyDoubt = false;
  bytes = 0;
  readonly #rows: Row[] = [];
  readonly #numbers = new Map<unknown, number>();
  readonly #keys = new Keys();
  /** For the indexes: each row after its number. */
  readonly #entries: Row[] = [];
  readonly #indexes = new Map<string, Index<Row>>();

  at(number: number): Row {
    return this.#rows[number] as Row;
  }

  /** `doubt`, if given, makes the row doubtful. */
  numberOf(found: Row, doubt: Failure | undefined): number {
    const row = doubt && !doubtIn(found) ? found.with(-1, doubt) : found;
    // Rows that are doubtful for different causes stay apart, so that a check names a cause in its ancestry.
    const cause = doubtIn(row)?.message;
    const key = this.#keys.of(cause === undefined ? row : [row, cause]);
    let number = this.#numbers.get(key);
    if (number === undefined) {
      number = this.#rows.push(row) - 1;
      this.#numbers.set(key, number);
      this.anyDoubt ||= cause !== undefined;
      this.bytes += BYTES_A_ROW + (typeof key === "string" ? key.length : 0);
    }
    return number;
  }

  /** The numbers of the rows that agree with `keys` in `columns`. */
  agreeing(columns: readonly number[], keys: Row): number[] {
    const name = String(columns);
    let index = this.#indexes.get(name);
    if (!index) {
      const shifted = columns.map((column) => column + 1);
      index = new Index({ all: () => this.#numbered() }, shifted);
      this.#indexes.set(name, index);
    }
    return index.find(...keys).map((entry) => entry[0] as number);
  }

  #numbered(): readonly Row[] {
    for (let number = this.#entries.length; number < this.#rows.length; number++)
      this.#entries.push([number as unknown].concat(this.at(number)));
    return this.#entries;
  }
}
