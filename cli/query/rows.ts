import type { Field, Relation, Type } from "../../compiler/core/program.ts";
import type { Value } from "../../runtime/evaluator/value.ts";

type Piece = string | { readonly value: Value | undefined; readonly type: Type };

function separated(values: readonly Value[], fields: readonly Field[], separator: string): Piece[] {
  return fields.flatMap(({ type }, index) => [index === 0 ? "" : separator, { value: values[index], type }]);
}

function piecesOf(value: Value | undefined, type: Type): Piece[] {
  if (value === null) return ["nil"];
  if (typeof type === "string" || typeof value !== "object") return [String(value)];
  if (type.kind === "record") return ["[", ...separated(value, type.fields, ", "), "]"];
  const [name, ...values] = value;
  const fields = type.branches.find((branch) => branch.name === name)?.fields ?? [];
  return fields.length === 0 ? [`$${name}`] : [`$${name}(`, ...separated(values, fields, ", "), ")"];
}

/** `Relation<TAB>column…`. It keeps its own stack, since a list made of records nests as deep as it is long. */
export function formatRow({ name, columns }: Relation, row: readonly Value[]): string {
  const pending = columns.length === 0 ? ["()"] : separated(row, columns, "\t").reverse();
  let text = `${name}\t`;
  for (let piece = pending.pop(); piece !== undefined; piece = pending.pop()) {
    if (typeof piece === "string") text += piece;
    else pending.push(...piecesOf(piece.value, piece.type).reverse());
  }
  return text;
}
