import type { Value } from "../../runtime/evaluator/value.ts";
import type { Type } from "../core/program.ts";

/** A value, or `undefined` where it is unknown (in a row) or free (in a pattern). */
export type Cell = Value | undefined;

/** Gives equal values the same number, so that rows can be hashed whatever their size. */
export class Numbering {
  readonly #plain = new Map<Cell, number>();
  readonly #shapes = new Map<string, number>();
  readonly #compounds = new WeakMap<readonly Value[], number>();

  keyOf(cells: readonly Cell[]): string {
    let key = "";
    for (const cell of cells) key += `${this.#numberOf(cell)},`;
    return key;
  }

  same(left: Value, right: Value): boolean {
    if (left === right) return true;
    if (typeof left === "string" || typeof right === "string") return false;
    return this.#numberOf(left) === this.#numberOf(right);
  }

  #numberOf(cell: Cell): number {
    if (typeof cell !== "object" || cell === null) return this.#enter(this.#plain, cell);
    const number = this.#compounds.get(cell) ?? this.#enter(this.#shapes, this.keyOf(cell));
    this.#compounds.set(cell, number);
    return number;
  }

  #enter<Key>(numbers: Map<Key, number>, key: Key): number {
    let number = numbers.get(key);
    if (number === undefined) {
      number = this.#plain.size + this.#shapes.size;
      numbers.set(key, number);
    }
    return number;
  }
}

/** Orders two numbers, or two symbols by code point. */
export function order(left: Value, right: Value): number {
  if (typeof left !== "string" || typeof right !== "string") {
    return left === right ? 0 : Number(left) - Number(right);
  }
  for (let at = 0; ; at++) {
    const difference = (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
    if (difference !== 0 || at >= left.length) return difference;
  }
}

export function hasType(value: unknown, type: Type): value is Value {
  if (type === "symbol") return typeof value === "string";
  if (type === "float") return Number.isFinite(value);
  if (type === "number") return Number.isSafeInteger(value);
  if (type === "unsigned") return Number.isSafeInteger(value) && Number(value) >= 0;
  if (!Array.isArray(value)) return value === null && type.kind === "record";
  const fields =
    type.kind === "record" ? type.fields : type.branches.find(({ name }) => name === value[0])?.fields;
  const parts = type.kind === "record" ? value : value.slice(1);
  return fields?.length === parts.length && fields.every((field, at) => hasType(parts[at], field.type));
}
