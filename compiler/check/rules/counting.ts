// What an aggregate counts as one row.
import type { Atom } from "../../../grammar/tree.ts";
import { childrenOf, descendants, type Node } from "../../../grammar/walk.ts";
import { builtinFunctors } from "../../../stdlib/catalogue.ts";
import { aggregateWildcard } from "../../diagnostics/catalogue/rules.ts";
import type { Context } from "../context.ts";
import type { Layer } from "../sources.ts";
import type { Conjunct } from "./alternatives.ts";
import { type AggregateNode, isWildcard, namesIn, ownParts } from "./binding.ts";

/** Supplied relations in which so many leading columns settle the rest. */
const keyWidths: ReadonlyMap<string, number> = new Map([
  ...["SentMessage", "MessageMetadata", "ToolResult", "ToolStarted", "ToolFailed", "Actions"].map(
    (name) => [name, 1] as const,
  ),
  ...["EdgeData", "EdgePrincipal", "EdgeEntity"].map((name) => [name, 2] as const),
]);

function positiveAtoms(conjuncts: readonly Conjunct[]): Atom[] {
  return conjuncts.flatMap((conjunct) =>
    conjunct.kind === "atom" && !conjunct.negated ? [conjunct.atom] : [],
  );
}

function hasManyResults(node: Node): boolean {
  if (node.kind === "functor") return builtinFunctors.get(node.name.text)?.many === true;
  return node.kind === "intrinsic" && node.name === "range";
}

/** If not, it ranges over the distinct values of its named variables. */
export function rangesOverRows(node: AggregateNode, conjuncts: readonly Conjunct[]): boolean {
  const [atom, ...others] = positiveAtoms(conjuncts);
  if (!atom || others.length > 0) return false;
  const names = namesIn(ownParts(atom.args));
  return (
    new Set(names).size === names.length &&
    !descendants(childrenOf(node)).some((part) => part.kind === "aggregate" || hasManyResults(part))
  );
}

export function warnOfCollapse(
  { aggregator }: AggregateNode,
  conjuncts: readonly Conjunct[],
  layer: Layer,
  { relations, findings }: Context,
): void {
  if (aggregator === "min" || aggregator === "max") return;
  for (const { relation, args } of positiveAtoms(conjuncts)) {
    const width = relations.find(relation.text, layer)?.supplied ? keyWidths.get(relation.text) : undefined;
    const wildcard = ownParts(args.slice(0, width)).find(isWildcard);
    if (wildcard) findings.report(aggregateWildcard.at(wildcard.span, { aggregator }));
  }
}
