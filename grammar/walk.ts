import type { Condition, Expression, Rule } from "./tree.ts";

export type Node = Condition | Expression;

export function childrenOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case "atom":
    case "intrinsic":
    case "functor":
      return node.args;
    case "and":
    case "or":
      return node.parts;
    case "not":
    case "unary":
    case "cast":
      return [node.operand];
    case "comparison":
    case "contains":
    case "match":
    case "binary":
      return [node.left, node.right];
    case "record":
    case "branch":
      return node.fields;
    case "field":
      return [node.owner];
    case "subscript":
      return node.index ? [node.owner, node.index] : [node.owner];
    case "aggregate":
      return node.target ? [node.target, node.body] : [node.body];
    default:
      return [];
  }
}

export function partsOf(rule: Rule): readonly Node[] {
  return rule.body ? [...rule.heads, rule.body] : rule.heads;
}

/** The given nodes and all below them, in source order. */
export function descendants(roots: readonly Node[]): Node[] {
  const found: Node[] = [];
  const visit = (node: Node): void => {
    found.push(node);
    childrenOf(node).forEach(visit);
  };
  roots.forEach(visit);
  return found;
}
