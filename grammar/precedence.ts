import type { BinaryOperator, Expression } from "./tree.ts";

/** Loosest first; all group to the left. Prefix operators bind tighter than these, and `^` tighter still. */
const levels: readonly (readonly BinaryOperator[])[] = [
  ["lor"],
  ["lxor"],
  ["land"],
  ["bor"],
  ["bxor"],
  ["band"],
  ["bshl", "bshr", "bshru"],
  ["+", "-"],
  ["*", "/", "%"],
];

function levelOf(operator: BinaryOperator): number {
  return levels.findIndex((level) => level.includes(operator));
}

/** A term with the place that it takes up in the text, its parentheses included. */
export interface Operand {
  readonly term: Expression;
  readonly extent: Expression["span"];
}

export interface Link {
  readonly operator: BinaryOperator;
  readonly operand: Operand;
}

/** Builds the tree of `a + b * c …`. It recurses once a level, however long the chain. */
export function foldChain(first: Operand, links: readonly Link[]): Expression {
  let position = 0;
  const climb = (start: Operand, loosest: number): Operand => {
    let left = start;
    for (let link = links[position]; link && levelOf(link.operator) >= loosest; link = links[position]) {
      position += 1;
      const right = climb(link.operand, levelOf(link.operator) + 1);
      const span = { ...left.extent, end: right.extent.end };
      left = {
        term: { kind: "binary", operator: link.operator, left: left.term, right: right.term, span },
        extent: span,
      };
    }
    return left;
  };
  return climb(first, 0).term;
}
