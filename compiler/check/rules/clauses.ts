import { descendants, partsOf } from "../../../grammar/walk.ts";
import { relationReserved } from "../../diagnostics/catalogue/names.ts";
import { alternativesTooMany, ruleTooComplex } from "../../diagnostics/catalogue/rules.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { Context } from "../context.ts";
import { Refusal } from "../findings.ts";
import { policyLimits } from "../limits.ts";
import type { Placed } from "../sources.ts";
import { alternativesOf, countAlternatives, operandsOf } from "./alternatives.ts";
import type { Clause } from "./clause.ts";
import { withImpliedEqualities } from "./unification.ts";

/** Multiplies the rules out, and looks up every relation that they name. */
export function clausesOf(rules: readonly Placed<"rule">[], context: Context): Clause[] {
  const { relations, findings } = context;
  let repeatedTerms = 0;
  const clauses = rules.flatMap((rule) => {
    const { item, layer } = rule;
    const nodes = descendants(partsOf(item));
    for (const node of item.body
      ? descendants([item.body])
      : descendants(item.heads.flatMap(({ args }) => args))) {
      if (node.kind === "atom") relations.read(node.relation, layer);
    }
    const refuse = (diagnostic: Diagnostic): Clause[] => {
      findings.report(diagnostic);
      return [];
    };
    const { alternatives, aggregates, terms } = policyLimits;
    if (item.heads.length * (item.body ? countAlternatives(item.body) : 1) > alternatives) {
      return refuse(alternativesTooMany.at(item.span, { limit: alternatives, unit: "alternative" }));
    }
    if (nodes.filter((node) => node.kind === "aggregate").length > aggregates) {
      return refuse(ruleTooComplex.at(item.span, { limit: aggregates, unit: "aggregate" }));
    }
    const made = multiply(rule, context);
    repeatedTerms -= nodes.length;
    for (const clause of made) {
      const size = made.length === 1 ? nodes.length : sizeOf(clause);
      if (size > terms) return refuse(ruleTooComplex.at(item.span, { limit: terms, unit: "term" }));
      repeatedTerms += size;
      const limit = policyLimits.repeatedTerms;
      if (repeatedTerms > limit)
        throw new Refusal(alternativesTooMany.at(item.span, { limit, unit: "repeated term" }));
    }
    return made;
  });
  relations.reportUnread();
  return clauses;
}

function sizeOf({ head, conjuncts }: Clause): number {
  return conjuncts.length + descendants([head, ...conjuncts.flatMap(operandsOf)]).length;
}

function multiply(rule: Placed<"rule">, { relations, findings }: Context): Clause[] {
  const { item, layer } = rule;
  const bodies = item.body ? alternativesOf(item.body).map(withImpliedEqualities) : [[]];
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
      variables: new Map(),
      aggregates: new Map(),
      cells: new Map(),
    }));
  });
}
