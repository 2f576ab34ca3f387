import type { Span } from "../../../grammar/tree.ts";
import type { RelationSymbol, Relations } from "../declarations/relations.ts";
import type { Conjunct } from "./alternatives.ts";
import type { Clause } from "./clause.ts";

/** A clause reads a relation. */
export interface Dependency {
  readonly clause: Clause;
  readonly on: RelationSymbol;
  readonly span: Span;
  /** Set where the relation must be complete first. */
  readonly through: "negation" | "an aggregate" | undefined;
}

export function dependenciesOf(clause: Clause, relations: Relations): Dependency[] {
  const among = (conjuncts: readonly Conjunct[], aggregated: boolean): Dependency[] =>
    conjuncts.flatMap((conjunct) => {
      if (conjunct.kind !== "atom") return [];
      const on = relations.find(conjunct.atom.relation.text, clause.rule.layer);
      const through = aggregated ? "an aggregate" : conjunct.negated ? "negation" : undefined;
      return on ? [{ clause, on, span: conjunct.span, through }] : [];
    });
  return [
    ...among(clause.conjuncts, false),
    ...[...clause.aggregates.values()].flatMap(({ conjuncts }) => among(conjuncts, true)),
  ];
}
