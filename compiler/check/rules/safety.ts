import type { Expression } from "../../../grammar/tree.ts";
import { descendants } from "../../../grammar/walk.ts";
import * as faults from "../../diagnostics/catalogue/rules.ts";
import { nearest } from "../../diagnostics/nearest.ts";
import type { Findings } from "../findings.ts";
import { type Conjunct, operandsOf } from "./alternatives.ts";
import {
  closure,
  isWildcard,
  type Known,
  namesIn,
  ownParts,
  patternParts,
  type Step,
  stepsOf,
} from "./binding.ts";
import type { Clause, ExpressionOf } from "./clause.ts";
import type { Sharing } from "./sharing.ts";

/** `_` may stand only in a pattern that is matched against a value. */
export function checkWildcards(
  conjuncts: readonly Conjunct[],
  results: readonly Expression[],
  inHead: boolean,
  findings: Findings,
): void {
  for (const { span } of ownParts(results).filter(isWildcard)) {
    findings.report(faults.wildcardMisplaced.at(span, { inHead }));
  }
  for (const conjunct of conjuncts) {
    const allowed = new Set(patternParts(patternsOf(conjunct)));
    for (const part of ownParts(operandsOf(conjunct))) {
      if (!isWildcard(part) || allowed.has(part)) continue;
      findings.report(faults.wildcardMisplaced.at(part.span, { inHead: false }));
    }
  }
}

function patternsOf(conjunct: Conjunct): readonly Expression[] {
  if (conjunct.kind === "atom") return conjunct.atom.args;
  if (conjunct.kind !== "comparison" || (conjunct.operator !== "=" && conjunct.operator !== "!=")) return [];
  return patternParts([conjunct.left]).some(isWildcard) ? [conjunct.left] : [conjunct.right];
}

interface Body {
  readonly conjuncts: readonly Conjunct[];
  readonly uses: readonly ExpressionOf<"variable">[];
  readonly given: readonly string[];
  readonly steps: readonly Step[];
  /** One for each of `sharings`. */
  readonly aggregateSteps: readonly Step[];
  readonly sharings: readonly Sharing[];
}

/** Reports causes only: with `x` unbound, the `y` of `y = x + 1` is no further error. */
export function checkBound(body: Body, clause: Clause, findings: Findings): void {
  const { uses, given, steps, aggregateSteps, sharings } = body;
  const allSteps = [...steps, ...aggregateSteps];
  let known = closure(allSteps, given);
  if (uses.every(({ name }) => known.has(name))) return;
  const bound = [...known].filter((item) => typeof item === "string");

  const results = aggregateSteps.flatMap(({ gives }) => gives);
  const butForAggregates = (): Set<Known> => closure(steps, [...known, ...results]);
  const derivable = new Set(allSteps.flatMap(({ gives }) => gives));
  let hoped = butForAggregates();
  for (const use of uses.toSorted((a, b) => Number(derivable.has(a.name)) - Number(derivable.has(b.name)))) {
    const { name, span } = use;
    if (hoped.has(name)) continue;
    const place = placeOf(use, body, clause);
    const meant = place === "alternative" || place === "aggregate" ? undefined : nearest(name, bound);
    findings.report(faults.variableUnbound.at(span, { name, place, nearest: meant }));
    known = closure(allSteps, [...known, name]);
    hoped = butForAggregates();
  }
  for (const [index, { node }] of sharings.entries()) {
    const name = aggregateSteps[index]?.needs.find((need) => !known.has(need));
    if (typeof name !== "string") continue;
    findings.report(faults.aggregateCircular.at(node.span, { name }));
    return;
  }
}

function placeOf(
  use: ExpressionOf<"variable">,
  { conjuncts, sharings }: Body,
  clause: Clause,
): faults.UnboundPlace {
  if (!clause.rule.item.body) return "fact";
  if (sharings.some(({ node }) => namesIn(descendants([node])).includes(use.name))) return "aggregate";
  const bindsIt = (other: readonly Conjunct[]): boolean => closure(stepsOf(other), []).has(use.name);
  // The first alternatives are enough to choose the advice, and a rule may have thousands.
  if (conjuncts === clause.conjuncts && clause.siblings.slice(0, 16).some(bindsIt)) {
    return "alternative";
  }
  const isUse = (argument: Expression): boolean => argument.kind === "variable" && argument.name === use.name;
  const inHead = conjuncts === clause.conjuncts ? clause.head.args.findIndex(isUse) : -1;
  if (inHead === 0 && clause.relation.builtIn && clause.relation.columns[0]?.name === "idx")
    return "decision";
  const negated = conjuncts.filter((conjunct) => conjunct.kind === "atom" && conjunct.negated);
  if (patternParts(negated.flatMap(operandsOf)).includes(use)) return "negation";
  return inHead < 0 ? "other" : "head";
}
