import { syntaxLimits } from "./limits.ts";
import type { SyntaxProblem } from "./problem.ts";
import type { Rule } from "./tree.ts";
import { childrenOf, type Node, partsOf } from "./walk.ts";

/** A long flat chain nests nothing in the text, but makes a deep tree or a deep nest of loops. */
export function sizeProblem(rule: Rule): SyntaxProblem | undefined {
  const { height, conditions } = syntaxLimits;
  const span = rule.heads[0]?.span ?? rule.span;
  if (partsOf(rule).some((part) => isTaller(part, height))) {
    return { code: "rule_too_long", span, details: { limit: height, unit: "operators" } };
  }
  if (rule.body && conditionsIn(rule.body) > conditions) {
    return { code: "rule_too_long", span, details: { limit: conditions, unit: "conditions" } };
  }
  return undefined;
}

function isTaller(node: Node, height: number): boolean {
  return height < 0 || childrenOf(node).some((child) => isTaller(child, height - 1));
}

function conditionsIn(node: Node): number {
  const counts = childrenOf(node).map(conditionsIn);
  if (node.kind === "or") return counts.reduce((most, count) => Math.max(most, count), 0);
  const own = ["atom", "comparison", "contains", "match", "boolean"].includes(node.kind) ? 1 : 0;
  return counts.reduce((total, count) => total + count, own);
}
