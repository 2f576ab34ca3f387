// What generated rules would otherwise spell out again and again.
import type { Database } from "./database.ts";
import { either, type Failure, failed, type Truth } from "./failure.ts";
import { CheckMemo } from "./memo.ts";
import { doubtIn, keyOfValue, noRows, type Row, unknownKey } from "./row.ts";

/** The function, with its answers kept until the check ends. */
export function remembered<Args extends Row, T>(
  db: Database,
  derive: (...args: Args) => T,
): (...args: Args) => T {
  const memo = new CheckMemo<T>(db);
  if (derive.length > 1) {
    return (...args) => {
      const key = memo.keyOf(args);
      return memo.get(key) ?? memo.set(key, derive(...args));
    };
  }
  const ofOne = (value: unknown = 0): T => {
    const key = typeof value === "object" ? memo.keyOf([value]) : value;
    return memo.get(key) ?? memo.set(key, (derive as (...args: Row) => T)(value));
  };
  return ofOne as (...args: Row) => T;
}

/** False only if the value is known, and is `nil` or of another branch. */
export function mayBe(value: unknown, branch?: string): boolean {
  return Array.isArray(value) ? branch === undefined || value[0] === branch : failed(value);
}

/** An element of a value that passed `mayBe`. It is unknown if the value is. */
export function partOf<T>(value: unknown, place: number): T | Failure {
  return failed(value) ? value : ((value as Row)[place] as T);
}

/** How many rows there are, which is unknown if one of them is doubtful. */
export function countOf(rows: readonly Row[]): number | Failure {
  for (const row of rows) {
    const doubt = doubtIn(row);
    if (doubt) return doubt;
  }
  return rows.length;
}

/** Up to this many rows are quicker to test than to index. */
const FEW_ROWS = 16;
const indexes = new WeakMap<readonly Row[], Map<unknown, Row[]>[]>();

/**
 * At least those of the rows that may have these values, where `undefined` stands for any. In a column of an
 * ADT, a text stands for any value of that branch. The caller still tests the rows.
 */
export function narrowed<R extends Row>(rows: readonly R[], values: Row): readonly R[] {
  let left: readonly Row[] = rows;
  for (let column = 0; column < values.length && left.length > FEW_ROWS; column++) {
    const value = values[column];
    if (value === undefined || failed(value)) continue;
    const index = indexOf(left, column, typeof value === "string");
    const known = index.get(keyOfValue(value)) ?? noRows;
    const unknown = index.get(unknownKey);
    left = unknown ? [...known, ...unknown] : known;
  }
  return left as readonly R[];
}

function indexOf(rows: readonly Row[], column: number, byBranch: boolean): Map<unknown, Row[]> {
  const own = indexes.get(rows) ?? [];
  const place = 2 * column + Number(byBranch);
  if (own[place]) return own[place];
  const index = new Map<unknown, Row[]>();
  for (const row of rows) {
    const cell = row[column];
    const key = byBranch && Array.isArray(cell) ? cell[0] : keyOfValue(cell);
    const listed = index.get(key);
    if (listed) listed.push(row);
    else index.set(key, [row]);
  }
  own[place] = index;
  indexes.set(rows, own);
  return index;
}

/** Whether some row fits, among rows that may be doubtful. */
export function someRow<R extends Row>(db: Database, rows: readonly R[], fits: (row: R) => boolean): Truth {
  let truth: Truth = false;
  for (const row of rows) {
    db.step();
    if (fits(row)) truth = either(truth, doubtIn(row) ?? true);
    if (truth === true) break;
  }
  return truth;
}
