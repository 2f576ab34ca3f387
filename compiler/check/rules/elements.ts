// Which subscripts range over a list: `[_]`, and `[i]` where nothing else gives `i` a value.
import type { Expression, Rule } from "../../../grammar/tree.ts";
import { childrenOf, type Node, partsOf } from "../../../grammar/walk.ts";
import { elementsNegated } from "../../diagnostics/catalogue/rules.ts";
import type { Findings } from "../findings.ts";
import { closure, isAggregate, type Known, namesIn, ownParts, type Step } from "./binding.ts";
import type { Clause, ExpressionOf } from "./clause.ts";

type Subscript = ExpressionOf<"subscript">;

/** How `list[i]` would bind `i`. */
export interface ListStep extends Step {
  readonly node: Subscript;
}

export function negatedPartsOf(rule: Rule): Set<Node> {
  const found = new Set<Node>();
  const visit = (node: Node, negated: boolean): void => {
    if (negated) found.add(node);
    const inside = node.kind === "not" || (negated && node.kind !== "aggregate");
    for (const child of childrenOf(node)) visit(child, inside);
  };
  for (const part of partsOf(rule)) visit(part, false);
  return found;
}

/** `parts` are those of one scope. */
export function listStepsOf(parts: readonly Expression[]): ListStep[] {
  return parts.flatMap((node) => {
    if (node.kind !== "subscript" || node.index?.kind !== "variable") return [];
    const owner = ownParts([node.owner]);
    return [{ node, needs: [...namesIn(owner), ...owner.filter(isAggregate)], gives: [node.index.name] }];
  });
}

function reportNegated({ owner, span }: Subscript, findings: Findings): void {
  findings.report(
    elementsNegated.at(span, { list: owner.span.file.text.slice(owner.span.start, owner.span.end) }),
  );
}

/** Notes the scope's ranging subscripts in `clause`, and gives the steps by which they bind. */
export function settleRanges(
  parts: readonly Expression[],
  steps: readonly Step[],
  given: readonly string[],
  { negatedParts, ranging }: Clause,
  findings: Findings,
): ListStep[] {
  const computed = new Set(steps.flatMap(({ gives }) => gives));
  const candidates = listStepsOf(parts);
  const chosen: ListStep[] = [];
  for (let known: Set<Known> = new Set(given); candidates.length > 0; ) {
    known = closure([...steps, ...chosen], known);
    const ready = candidates.filter(
      ({ needs, gives }) => needs.every((need) => known.has(need)) && !gives.some((name) => known.has(name)),
    );
    const positive = ready.filter(({ node }) => !negatedParts.has(node));
    // In `key = a.ids[i], b.table[key]` only `i` ranges, since `key` follows from it.
    const free = positive.filter(({ gives }) => !gives.some((name) => computed.has(name)));
    const next = [free, positive, ready].find((list) => list.length > 0);
    if (!next) break;
    chosen.push(...next);
  }
  const wildcards = parts.filter((node): node is Subscript => node.kind === "subscript" && !node.index);
  for (const node of [...wildcards, ...chosen.map((step) => step.node)]) {
    if (negatedParts.has(node)) reportNegated(node, findings);
    ranging.add(node);
  }
  return chosen;
}
