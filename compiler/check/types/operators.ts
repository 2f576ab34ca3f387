import type { Expression } from "../../../grammar/tree.ts";
import { operatorFor } from "../../../stdlib/catalogue.ts";
import type { Operation, PrimitiveType } from "../../../stdlib/operation.ts";
import type { Callee, Type } from "../../core/program.ts";
import type { ExpressionOf } from "../rules/clause.ts";
import { primitiveSorts } from "./cell.ts";

export type OperatorNode = ExpressionOf<"unary" | "binary" | "intrinsic">;

export function callOf(node: OperatorNode): { readonly name: string; readonly args: readonly Expression[] } {
  if (node.kind === "intrinsic") return node;
  return { name: node.operator, args: node.kind === "unary" ? [node.operand] : [node.left, node.right] };
}

export function operationAt(name: string, types: readonly PrimitiveType[]): Operation | undefined {
  return operatorFor(name === "+" && types[0] === "symbol" ? "cat" : name, types);
}

/** The forms of an operator that take `count` arguments. */
export function overloadsOf(name: string, count: number): Operation[] {
  const signatures: PrimitiveType[][] =
    name === "substr"
      ? [["symbol", "number", "number"]]
      : primitiveSorts.map((type) => new Array<PrimitiveType>(count).fill(type));
  return signatures.flatMap((types) => (types.length === count && operationAt(name, types)) || []);
}

/** How many arguments an intrinsic takes, in words. */
export function arityOf(name: string): number | string {
  const counts = [1, 2, 3, 4].filter((count) => overloadsOf(name, count).length > 0);
  if (counts.includes(4)) return `${counts[0]} or more`;
  return counts.length === 1 ? Number(counts[0]) : counts.join(" or ");
}

/** The intrinsic that converts to `type`. */
export function converterTo(type: Type): string | undefined {
  if (typeof type !== "string") return undefined;
  return type === "symbol" ? "to_string" : `to_${type}`;
}

/** The value of a numeric literal, with any minus sign before it. */
export function numericLiteral(
  node: Expression,
): { value: number; kind: "integer" | "unsigned" | "float" } | undefined {
  if (node.kind === "integer" || node.kind === "unsigned" || node.kind === "float") return node;
  if (node.kind !== "unary" || node.operator !== "-") return undefined;
  const { operand } = node;
  return operand.kind === "integer" || operand.kind === "float"
    ? { value: 0 - operand.value, kind: operand.kind }
    : undefined;
}

/** `@decimal` takes its first argument as a field gives a number: of any numeric type, or as text. */
export function readsNumber(callee: Callee): boolean {
  return callee.kind === "builtin" && callee.operation.name === "decimal";
}
