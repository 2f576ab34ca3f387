// A chain of JSON fields is one operation on the text and the steps, so no part of it is written out again.
import type { Expression } from "../../grammar/tree.ts";
import { descendants } from "../../grammar/walk.ts";
import type { PrimitiveType } from "../../stdlib/operation.ts";
import { type FieldOperation, fieldOperation, fieldReaders } from "../../stdlib/operators/fields.ts";
import type { ExpressionOf } from "../check/rules/clause.ts";
import type { Constant, RecordType, Term, Type, Variable } from "../core/program.ts";
import type { BodyBuilder } from "./body.ts";

export function symbol(value: string): Constant {
  return { kind: "constant", value, type: "symbol" };
}

export function number(value: number): Constant {
  return { kind: "constant", value, type: "number" };
}

export function temporary(name: string, type: Type, { span }: Pick<BodyBuilder, "span">): Variable {
  return { kind: "variable", name, type, standsFor: span };
}

export function applyField(
  name: FieldOperation,
  result: Term,
  args: readonly Term[],
  into: BodyBuilder,
): void {
  const types = args.map(({ type }) => type as PrimitiveType);
  into.apply(result, { kind: "builtin", operation: fieldOperation(name, types) }, args);
}

export function lowerField(node: ExpressionOf<"field" | "subscript">, result: Term, into: BodyBuilder): void {
  if (node.kind === "subscript" || into.typeOf(node.owner) === "symbol") {
    applyField(
      fieldReaders[result.type as PrimitiveType],
      result,
      textAndSteps(node, into, "fieldLength"),
      into,
    );
    return;
  }
  const record = into.typeOf(node.owner) as RecordType;
  const index = record.fields.findIndex(({ name }) => name === node.field.text);
  into.apply(result, { kind: "field", record, index }, [into.term(node.owner)]);
}

export function lowerPresence(field: Expression, negated: boolean, into: BodyBuilder): void {
  applyField("fieldPresent", number(negated ? 0 : 1), textAndSteps(field, into, "fieldLengthOrZero"), into);
}

export function asFloat(term: Term, into: BodyBuilder): Term {
  if (term.type === "float") return term;
  const float = temporary("amount", "float", into);
  if (term.type === "symbol") applyField("textFloat", float, [term], into);
  else into.operate("to_float", float, [term]);
  return float;
}

/** `length` is the operation that says how far a position ranges. */
function textAndSteps(node: Expression, into: BodyBuilder, length: FieldOperation): Term[] {
  if ((node.kind !== "field" && node.kind !== "subscript") || into.typeOf(node.owner) !== "symbol")
    return [into.term(node)];
  const owner = textAndSteps(node.owner, into, length);
  if (node.kind === "field") return [...owner, symbol(node.field.text)];
  const step = node.index ? into.term(node.index) : temporary("position", "number", into);
  const key = listKeyOf(node, length);
  if (into.lowering.clause.ranging.has(node) && !into.positions.has(key)) {
    const count = temporary("length", "number", node.owner);
    applyField(length, count, owner, into);
    into.operate("range", step, [number(0), count]);
    into.positions.set(key, step as Variable);
  }
  return [...owner, step];
}

/** `items[i].price * items[i].quantity` goes through the list once. Each `[_]` is a position of its own. */
function listKeyOf(node: ExpressionOf<"subscript">, length: FieldOperation): unknown {
  const { file, start, end } = node.span;
  const isAnonymous = descendants([node]).some((part) => part.kind === "subscript" && !part.index);
  return isAnonymous ? {} : `${length} ${file.text.slice(start, end)}`;
}
