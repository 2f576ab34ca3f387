// What the body of a core rule holds.
import type { Constant, Literal, Pattern } from "./program.ts";

/** The literals of a body, and those inside its aggregates. */
export function literalsIn(body: readonly Literal[]): readonly Literal[] {
  if (!body.some((literal) => literal.kind === "aggregate")) return body;
  return body.flatMap((literal) =>
    literal.kind === "aggregate" ? [...literalsIn(literal.body), literal] : literal,
  );
}

/** The name of the operator or built-in functor that a literal applies. */
export function operationOf(literal: Literal): string | undefined {
  return literal.kind === "apply" && literal.callee.kind === "builtin"
    ? literal.callee.operation.name
    : undefined;
}

export function patternsOf(literal: Literal): readonly (Pattern | undefined)[] {
  switch (literal.kind) {
    case "atom":
      return literal.args;
    case "compare":
      return [literal.left, literal.right];
    case "apply":
      return [literal.result, ...literal.args];
    case "construct":
      return [literal.value, ...literal.fields];
    case "aggregate":
      return [literal.result, literal.target];
  }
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
