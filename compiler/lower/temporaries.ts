import type { Expression } from "../../grammar/tree.ts";

const operatorWords: ReadonlyMap<string, string> = new Map([
  ["+", "sum"],
  ["-", "difference"],
  ["*", "product"],
  ["/", "quotient"],
  ["%", "remainder"],
  ["^", "power"],
  ["cat", "text"],
  ["substr", "part"],
  ["strlen", "length"],
  ["range", "step"],
  ["to_string", "text"],
]);

function lastWordIn(key: string): string | undefined {
  return key
    .slice(-40)
    .match(/[A-Za-z]\w*/g)
    ?.at(-1);
}

/** A plain word for the value of `node`, by which generated code can name it. */
export function wordFor(node: Expression): string {
  switch (node.kind) {
    case "field":
      return node.field.text;
    case "subscript":
      return (node.index?.kind === "string" && lastWordIn(node.index.value)) || "element";
    case "functor": {
      const key = node.name.text.startsWith("json_") && node.args.findLast(({ kind }) => kind === "string");
      return (key && key.kind === "string" && lastWordIn(key.value)) || node.name.text;
    }
    case "branch":
      return node.name.text.replace(/^[A-Z]+/, (capitals) => capitals.toLowerCase());
    case "record":
      return "record";
    case "aggregate":
      return node.aggregator;
    case "binary":
      return operatorWords.get(node.operator) ?? "bits";
    case "intrinsic":
      return operatorWords.get(node.name) ?? node.name.replace("to_", "");
    default:
      return "value";
  }
}
