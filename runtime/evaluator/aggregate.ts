import type { Failure } from "./failure.ts";
import { doubtIn, type Row } from "./row.ts";

type Known<R extends Row> = { readonly [Column in keyof R]: Exclude<R[Column], Failure> };

/** The rows, unless one is doubtful, which makes an aggregate over them unknown. */
export function certainRows<R extends Row>(rows: readonly R[]): readonly Known<R>[] | Failure {
  for (const row of rows) {
    const doubt = doubtIn(row);
    if (doubt) return doubt;
  }
  return rows as readonly Known<R>[];
}

/** The rows that tie for first place under `compare`. */
export function firstRows<R extends Row>(rows: readonly R[], compare: (left: R, right: R) => number): R[] {
  let first: R[] = [];
  for (const row of rows) {
    const order = first[0] ? compare(row, first[0]) : 0;
    if (order < 0) first = [row];
    else if (order === 0) first.push(row);
  }
  return first;
}
