// How to mend a value of the wrong type.
import type { Expression } from "../../../grammar/tree.ts";
import type { AdtType, RecordType } from "../../core/program.ts";
import { presenceAdvice } from "../../diagnostics/habits.ts";
import { listed } from "../../diagnostics/phrases.ts";
import type { Cell } from "./cell.ts";
import { converterTo, numericLiteral } from "./operators.ts";

interface Mismatch {
  readonly node: Expression;
  readonly found: Cell;
  readonly wanted: Cell;
}

export function adviceOn(mismatch: Mismatch): string | undefined {
  return onHabit(mismatch) ?? onLiteral(mismatch) ?? onTypes(mismatch);
}

function onHabit({ node, found, wanted }: Mismatch): string | undefined {
  if (node.kind === "nil" && wanted.type === undefined) return presenceAdvice;
  if (typeof found.type === "object" && found.type.name === "Action" && wanted.type === "unsigned")
    return "an action goes by its index, the `idx` of `Actions(idx, a)`";
  if (typeof wanted.type !== "string") return undefined;
  if (node.kind === "record")
    return '`[…]` is a record, and no list; for one of several values, write `(x = "a"; x = "b")`';
  if (node.kind === "nil" && wanted.type === "symbol") return 'absent text is `""`';
  if (node.kind === "string" && /^(?:true|false)$/i.test(node.value))
    return "write `1` for yes and `0` for no";
  return undefined;
}

function onLiteral({ node, wanted }: Mismatch): string | undefined {
  const literal = numericLiteral(node);
  const to = wanted.settled;
  if (!literal || typeof to !== "string") return undefined;
  if (to === "symbol")
    return `to compare numbers, read a field such as \`args.amount\` or use \`${literal.kind === "float" ? "to_float" : "to_number"}\`; for text, write \`"${literal.value}"\``;
  if (literal.value < 0 && to === "unsigned") return "an `unsigned` is never negative";
  return literal.kind === "float"
    ? "write a whole number, or convert the other value with `to_float(…)`"
    : undefined;
}

function onTypes({ found, wanted }: Mismatch): string | undefined {
  const shaped = [found.type, wanted.type].find((type) => typeof type === "object");
  if (shaped) return shapeOf(shaped);
  const converter = typeof found.settled === "string" ? converterTo(wanted.settled) : undefined;
  return converter && `convert it with \`${converter}(…)\``;
}

function shapeOf(type: RecordType | AdtType): string {
  const namesOf = ({ fields }: Pick<RecordType, "fields">): string =>
    fields.map(({ name }) => name).join(", ");
  if (type.kind === "record") return `\`${type.name}\` is the record \`[${namesOf(type)}]\``;
  const branches = type.branches.map((branch) => `\`$${branch.name}(${namesOf(branch)})\``);
  return `a value of \`${type.name}\` is matched or built as ${listed(branches, "or")}`;
}
