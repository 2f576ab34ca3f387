import { stronglyConnected } from "../../core/components.ts";
import { recursionUnstratified } from "../../diagnostics/catalogue/rules.ts";
import { placeOf } from "../../diagnostics/phrases.ts";
import type { Context } from "../context.ts";
import type { RelationSymbol } from "../declarations/relations.ts";
import type { Clause } from "./clause.ts";
import { type Dependency, dependenciesOf } from "./dependencies.ts";

type Graph = ReadonlyMap<RelationSymbol, readonly Dependency[]>;

const isAuthored = ({ clause }: Dependency): boolean => clause.rule.layer !== "prelude";

/** Reports one cycle for each group of relations that recurses through negation or an aggregate. */
export function checkStrata(clauses: readonly Clause[], { relations, findings }: Context): void {
  const graph = new Map<RelationSymbol, Dependency[]>();
  for (const clause of clauses) {
    const dependencies = graph.get(clause.relation) ?? [];
    graph.set(clause.relation, dependencies);
    dependencies.push(...dependenciesOf(clause, relations));
  }
  const successors = new Map([...graph].map(([relation, all]) => [relation, all.map(({ on }) => on)]));
  for (const component of stronglyConnected(successors)) {
    const members = new Set(component);
    const strict = component
      .flatMap((relation) => graph.get(relation) ?? [])
      .filter(({ on, through }) => through && members.has(on));
    const culprit = strict.find(isAuthored) ?? strict[0];
    if (!culprit?.through) continue;
    const cycle = cycleThrough(culprit, graph, members);
    // The error stands in the author's text, also when the negation is the prelude's.
    const start = Math.max(0, cycle.findIndex(isAuthored));
    const steps = [...cycle.slice(start), ...cycle.slice(0, start)];
    const { clause, span } = steps[0] ?? culprit;
    const name = clause.head.relation.text;
    findings.report(
      recursionUnstratified.at(span, { name, through: culprit.through, steps: describe(steps) }),
    );
  }
}

/** A shortest one, starting with `first`. */
function cycleThrough(first: Dependency, graph: Graph, members: ReadonlySet<RelationSymbol>): Dependency[] {
  const reachedBy = new Map([[first.on, first]]);
  for (const relation of reachedBy.keys()) {
    for (const next of graph.get(relation) ?? []) {
      if (members.has(next.on) && !reachedBy.has(next.on)) reachedBy.set(next.on, next);
    }
  }
  const cycle: Dependency[] = [];
  let step = reachedBy.get(first.clause.relation);
  for (; step && step !== first; step = reachedBy.get(step.clause.relation)) cycle.push(step);
  return [first, ...cycle.reverse()];
}

function describe(cycle: readonly Dependency[]): string[] {
  return cycle.flatMap((step, index) => {
    const { clause, on, span, through } = step;
    const head = clause.head.relation.text;
    // An author who wrote `Unauthorized` twice need not hear that `DenialReason` lies between.
    const next = cycle[(index + 1) % cycle.length];
    if (!isAuthored(step) && next?.clause.head.relation.text === head) return [];
    const verb = through === undefined ? "reads" : through === "negation" ? "negates" : "aggregates over";
    const place = isAuthored(step) ? placeOf(span, cycle[0]?.span ?? span) : "prelude";
    return [`\`${head}\` ${verb} \`${on.name}\` (${place})`];
  });
}
