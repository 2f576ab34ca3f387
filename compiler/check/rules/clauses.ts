import type { Span } from "../../../grammar/tree.ts";
import { descendants, type Node, partsOf } from "../../../grammar/walk.ts";
import { relationReserved } from "../../diagnostics/catalogue/names.ts";
import { alternativesTooMany, ruleTooComplex } from "../../diagnostics/catalogue/rules.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../findings.ts";
import { policyLimits } from "../limits.ts";
import type { Placed } from "../sources.ts";
import { alternativesOf, type IsPresenceTest } from "./alternatives.ts";
import type { Clause } from "./clause.ts";
import { negatedPartsOf } from "./elements.ts";
import { type Extent, extentOfRule } from "./extent.ts";
import { withImpliedEqualities } from "./unification.ts";

/** Multiplies the rules out, and looks up every relation that they name. */
export function clausesOf(rules: readonly Placed<"rule">[], context: Context): Clause[] {
  const { relations, findings } = context;
  let repeatedTerms = 0;
  const admitted = rules.filter(({ item, layer }) => {
    const nodes = descendants(partsOf(item));
    const heads = new Set(item.heads);
    for (const node of nodes) {
      if (node.kind === "atom" && !heads.has(node) && !relations.isPresenceTest(node, layer))
        relations.read(node.relation, layer);
    }
    const extent = extentOfRule(item);
    const excess = excessOf(item.span, extent, nodes);
    if (excess) findings.report(excess);
    else repeatedTerms += Math.max(0, extent.total - nodes.length);
    const limit = policyLimits.repeatedTerms;
    if (repeatedTerms > limit)
      throw new Refusal(alternativesTooMany.at(item.span, { limit, unit: "repeated term" }));
    return !excess;
  });
  relations.reportUnread();
  return admitted.flatMap((rule) => multiply(rule, context));
}

function excessOf(span: Span, extent: Extent, nodes: readonly Node[]): Diagnostic | undefined {
  const { alternatives, aggregates, terms } = policyLimits;
  if (extent.alternatives > alternatives)
    return alternativesTooMany.at(span, { limit: alternatives, unit: "alternative" });
  if (nodes.filter((node) => node.kind === "aggregate").length > aggregates)
    return ruleTooComplex.at(span, { limit: aggregates, unit: "aggregate" });
  return extent.largest > terms ? ruleTooComplex.at(span, { limit: terms, unit: "term" }) : undefined;
}

function multiply(rule: Placed<"rule">, { relations, findings }: Context): Clause[] {
  const { item, layer } = rule;
  const isPresenceTest: IsPresenceTest = (atom) => relations.isPresenceTest(atom, layer);
  const bodies = item.body ? alternativesOf(item.body, isPresenceTest).map(withImpliedEqualities) : [[]];
  const negatedParts = negatedPartsOf(item);
  return item.heads.flatMap((head) => {
    const written = relations.find(head.relation.text, layer);
    if (!written) return [];
    const authored = layer !== "prelude";
    if (authored && !written.open) findings.report(relationReserved.at(head.relation.span, written));
    const isDenial = authored && written === relations.builtIn("Unauthorized");
    const relation = (isDenial && relations.builtIn("DenialReason")) || written;
    return bodies.map((conjuncts) => ({
      rule,
      head,
      relation,
      conjuncts,
      siblings: bodies,
      negatedParts,
      ranging: new Set(),
      variables: new Map(),
      aggregates: new Map(),
      cells: new Map(),
    }));
  });
}
