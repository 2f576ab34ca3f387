import type { Comparison } from "../../../grammar/tree.ts";

/** `a < b` says what `b > a` does. */
export const mirrored: Readonly<Record<Comparison, Comparison>> = {
  "=": "=",
  "!=": "!=",
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
};

/** A capital, a path, a leading wildcard, a scheme or a port: no real host has one. */
export const noHostName = /[A-Z/]|^\*\.|^[^[]*:/;

export function compares(left: number, operator: Comparison, right: number): boolean {
  if (operator === "!=") return left !== right;
  return operator.includes(left < right ? "<" : left > right ? ">" : "=");
}
