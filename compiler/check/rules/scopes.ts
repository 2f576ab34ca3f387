// Ties each use of a name to its variable, and checks that every variable is bound.
import type { Expression } from "../../../grammar/tree.ts";
import { aggregateDisjunction, aggregateTargetShadows } from "../../diagnostics/catalogue/rules.ts";
import type { Context } from "../context.ts";
import { Cell } from "../types/cell.ts";
import { type Conjunct, operandsOf } from "./alternatives.ts";
import { isAggregate, isVariable, namesIn, ownParts, type Step, stepsOf } from "./binding.ts";
import type { Clause, Local } from "./clause.ts";
import { rangesOverRows, warnOfCollapse } from "./counting.ts";
import { listStepsOf, settleRanges } from "./elements.ts";
import { checkBound, checkWildcards } from "./safety.ts";
import { type Sharing, sharingOf } from "./sharing.ts";

interface Scope {
  readonly conjuncts: readonly Conjunct[];
  /** What is computed from the body: the head's arguments, or an aggregate's target. */
  readonly results: readonly Expression[];
  readonly inherited: ReadonlyMap<string, Local>;
}

interface Resolved {
  readonly locals: ReadonlyMap<string, Local>;
  /** The inherited variables that the scope, or an aggregate in it, does use. */
  readonly outer: ReadonlySet<Local>;
}

export function resolveVariables(clause: Clause, context: Context): void {
  resolve({ conjuncts: clause.conjuncts, results: clause.head.args, inherited: new Map() }, clause, context);
}

function resolve({ conjuncts, results, inherited }: Scope, clause: Clause, context: Context): Resolved {
  const parts = ownParts([...conjuncts.flatMap(operandsOf), ...results]);
  const locals = new Map<string, Local>();
  const used = new Set<Local>();
  const variable = (name: string): Local => {
    const local = inherited.get(name) ?? locals.get(name) ?? { name, cell: Cell.open() };
    if (inherited.has(name)) used.add(local);
    else locals.set(name, local);
    return local;
  };
  const uses = parts.filter(isVariable);
  for (const use of uses) clause.variables.set(use, variable(use.name));

  const given = [...inherited.keys()];
  const steps = stepsOf(conjuncts);
  const visible = new Set([...given, ...namesIn(uses)]);
  const sharings = sharingOf(parts.filter(isAggregate), {
    steps: [...steps, ...listStepsOf(parts)],
    inherited: given,
    visible,
    isPresenceTest: (atom) => context.relations.isPresenceTest(atom, clause.rule.layer),
  });
  const aggregateSteps = sharings.map((sharing): Step => {
    const lookUp = (name: string): Local => inherited.get(name) ?? variable(name);
    const needs = resolveAggregate(sharing, lookUp, clause, context).map(({ name }) => variable(name).name);
    return { needs, gives: [sharing.node, ...sharing.witnesses] };
  });
  steps.push(...settleRanges(parts, [...steps, ...aggregateSteps], given, clause, context.findings));
  checkWildcards(conjuncts, results, results === clause.head.args, context.findings);
  checkBound({ conjuncts, uses, given, steps, aggregateSteps, sharings }, clause, context.findings);
  return { locals, outer: used };
}

/** Gives the variables that the aggregate needs from the body around it. */
function resolveAggregate(
  sharing: Sharing,
  lookUp: (name: string) => Local,
  clause: Clause,
  context: Context,
): Local[] {
  const { node, conjuncts, shadowing } = sharing;
  if (!conjuncts) {
    context.findings.report(aggregateDisjunction.at(node.body.span));
    return [];
  }
  const results = node.target ? [node.target] : [];
  for (const name of shadowing) {
    const use = ownParts(results).find((part) => isVariable(part) && part.name === name) ?? node;
    context.findings.report(aggregateTargetShadows.at(use.span, { name, aggregator: node.aggregator }));
  }
  const inherited = new Map(sharing.outer.map((name) => [name, lookUp(name)]));
  const { locals, outer } = resolve({ conjuncts, results, inherited }, clause, context);
  const witnesses = sharing.witnesses.flatMap((name) => {
    const inside = locals.get(name);
    return inside ? [{ inside, outside: lookUp(name) }] : [];
  });
  const overRows = rangesOverRows(node, conjuncts);
  if (!overRows) warnOfCollapse(node, conjuncts, clause.rule.layer, context);
  clause.aggregates.set(node, { conjuncts, locals: [...locals.values()], outer, witnesses, overRows });
  return [...outer];
}
