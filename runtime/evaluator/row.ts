import { either, type Failure, failed, type Truth } from "./failure.ts";

/** A row of a relation that can fail ends with one more element: its doubt, or `undefined` if it is certain. */
export type Row = readonly unknown[];

export const noRows: readonly never[] = [];

export function doubtIn(row: Row): Failure | undefined {
  const last = row[row.length - 1];
  return failed(last) ? last : undefined;
}

/** How many of the row's elements are columns. */
export function widthOf(row: Row): number {
  const last = row[row.length - 1];
  return row.length > 0 && (last === undefined || failed(last)) ? row.length - 1 : row.length;
}

export function truthOf(rows: readonly Row[]): Truth {
  let truth: Truth = false;
  for (const row of rows) {
    truth = either(truth, doubtIn(row) ?? true);
    if (truth === true) break;
  }
  return truth;
}

/** The reverse of `truthOf`: one row with these columns, unless `truth` is false. */
export function rowsIf<const Columns extends Row>(
  truth: Truth,
  columns: Columns,
): readonly (readonly [...Columns, Failure | undefined])[] {
  return truth === false ? noRows : [[...columns, truth === true ? undefined : truth]];
}

/** Structural equality, under which all unknown values are the same. */
export function equal(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (typeof left !== "object") return false;
  if (!Array.isArray(left) || !Array.isArray(right)) return failed(left) && failed(right);
  return left.length === right.length && left.every((field, place) => equal(field, right[place]));
}

/** False only if both values are known and differ. */
export function agrees(left: unknown, right: unknown): boolean {
  return left === right || failed(left) || failed(right) || equal(left, right);
}

/** The fields of a value that may be unknown, or `undefined` if it is `nil` or of another branch. */
export function fieldsOf<Fields extends Row>(value: unknown, branch?: string): Fields | Failure | undefined {
  if (failed(value)) return value;
  if (!Array.isArray(value) || (branch !== undefined && value[0] !== branch)) return undefined;
  return value as Row as Fields;
}

/** Gives a text's stand-in in a key, if it has one. */
type Abbreviate = (text: string) => string | undefined;

function encode(value: unknown, abbreviate?: Abbreviate): string {
  if (typeof value === "string") return abbreviate?.(value) ?? `${value.length}:${value}`;
  if (Array.isArray(value)) return `[${value.map((field) => encode(field, abbreviate)).join("")}]`;
  return failed(value) ? "?" : `${value};`;
}

export const unknownKey = Symbol("unknown");

/** A `Map` key that is the same exactly for equal values of one type. */
export function keyOfValue(value: unknown): unknown {
  if (typeof value !== "object") return value;
  return failed(value) ? unknownKey : encode(value);
}

/** The same for lists of values of the same types. */
export function keyOf(values: Row, count: number = values.length, abbreviate?: Abbreviate): unknown {
  if (count === 1 && (!abbreviate || typeof values[0] === "number")) return keyOfValue(values[0]);
  let key = "";
  for (let place = 0; place < count; place++) key += encode(values[place], abbreviate);
  return key;
}
