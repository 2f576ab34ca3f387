import { parse } from "../index.ts";
import type { Condition, Expression } from "../tree.ts";
import { childrenOf } from "../walk.ts";

export function parseText(text: string) {
  return parse({ path: "policy.dl", text });
}

/** The items without their places, and the comments without their white space. */
export function shapeOf(text: string) {
  const { tree, problems } = parseText(text);
  const items = JSON.stringify(tree.items, (key, value) => {
    if (key === "span") return undefined;
    return value?.kind === "hint" ? value.text.replace(/\s/g, "") : value;
  });
  return {
    items,
    comments: tree.comments.map((comment) => comment.text.replace(/\s/g, "")),
    problems: problems.map((problem) => problem.code),
  };
}

/** A condition or a term in prefix form: `(+ 1 (* 2 3))`. */
export function outline(node: Condition | Expression): string {
  const parts = childrenOf(node).map(outline);
  const list = (head: string) => `(${[head, ...parts].join(" ")})`;
  switch (node.kind) {
    case "variable":
      return node.name;
    case "string":
    case "boolean":
      return JSON.stringify(node.value);
    case "integer":
      return `${node.value}`;
    case "unsigned":
    case "float":
      return `${node.value}${node.kind[0]}`;
    case "atom":
      return list(node.relation.text);
    case "binary":
    case "unary":
    case "comparison":
      return list(node.operator);
    case "intrinsic":
      return list(node.name);
    case "functor":
      return list(`@${node.name.text}`);
    case "branch":
      return list(`$${node.name.text}`);
    case "field":
      return list(`.${node.field.text}`);
    case "cast":
      return list(`as:${node.type.text}`);
    case "aggregate":
      return list(`${node.aggregator}:`);
    default:
      return parts.length > 0 ? list(node.kind) : node.kind;
  }
}
