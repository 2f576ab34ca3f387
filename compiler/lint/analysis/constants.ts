import type { Comparison } from "../../../grammar/tree.ts";
import type { Constant, Literal, Pattern } from "../../core/program.ts";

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

/** A pattern's value, if it is a constant or the body equates it with one. */
export function constantIn(
  body: readonly Literal[],
  pattern: Pattern | undefined,
): Constant["value"] | undefined {
  if (pattern?.kind === "constant") return pattern.value;
  for (const literal of body) {
    if (literal.kind !== "compare" || literal.operator !== "=") continue;
    if (literal.left === pattern && literal.right.kind === "constant") return literal.right.value;
    if (literal.right === pattern && literal.left.kind === "constant") return literal.left.value;
  }
  return undefined;
}

/** `false`, which is lowered to `0 = 1`. */
export function isSwitchedOff(literal: Literal): boolean {
  if (literal.kind !== "compare" || literal.operator !== "=") return false;
  const { left, right } = literal;
  return left.kind === "constant" && right.kind === "constant" && left.value !== right.value;
}
