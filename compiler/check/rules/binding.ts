// Which names a body binds.
import type { Expression } from "../../../grammar/tree.ts";
import { childrenOf } from "../../../grammar/walk.ts";
import type { Conjunct } from "./alternatives.ts";
import type { ExpressionOf } from "./clause.ts";

export type AggregateNode = ExpressionOf<"aggregate">;

function argumentsOf(expression: Expression): readonly Expression[] {
  return expression.kind === "aggregate" ? [] : (childrenOf(expression) as readonly Expression[]);
}

function collect(roots: readonly Expression[], enters: (expression: Expression) => boolean): Expression[] {
  const found: Expression[] = [];
  const visit = (expression: Expression): void => {
    found.push(expression);
    if (enters(expression)) argumentsOf(expression).forEach(visit);
  };
  roots.forEach(visit);
  return found;
}

/** The expressions and their parts, down to any aggregates but not into them. */
export function ownParts(roots: readonly Expression[]): Expression[] {
  return collect(roots, () => true);
}

/** The parts that get a value when the expressions are matched against known ones. */
export function patternParts(roots: readonly Expression[]): Expression[] {
  return collect(roots, ({ kind }) => kind === "record" || kind === "branch" || kind === "cast");
}

export function namesIn(parts: readonly { readonly kind: string }[]): string[] {
  return parts.filter(isVariable).map(({ name }) => name);
}

export function isVariable(node: { readonly kind: string }): node is ExpressionOf<"variable"> {
  return node.kind === "variable";
}

export function isWildcard({ kind }: Expression): boolean {
  return kind === "wildcard";
}

export function isAggregate(expression: Expression): expression is AggregateNode {
  return expression.kind === "aggregate";
}

/** A name, or an aggregate's result. */
export type Known = string | AggregateNode;

/** Once all of `needs` is known, so is all of `gives`. */
export interface Step {
  readonly needs: readonly Known[];
  readonly gives: readonly Known[];
}

/** The ways in which positive atoms and `=` bind. */
export function stepsOf(conjuncts: readonly Conjunct[]): Step[] {
  return conjuncts.flatMap((conjunct): Step[] => {
    if (conjunct.kind === "atom") {
      return conjunct.negated ? [] : [{ needs: [], gives: namesIn(patternParts(conjunct.atom.args)) }];
    }
    if (conjunct.kind !== "comparison" || conjunct.operator !== "=") return [];
    return [...matching(conjunct.left, conjunct.right), ...matching(conjunct.right, conjunct.left)];
  });
}

function matching(pattern: Expression, value: Expression): Step[] {
  if (patternParts([value]).some(isWildcard)) return [];
  const parts = ownParts([value]);
  return [
    { needs: [...namesIn(parts), ...parts.filter(isAggregate)], gives: namesIn(patternParts([pattern])) },
  ];
}

/** All that follows from `given`, in linear time. */
export function closure(steps: readonly Step[], given: Iterable<Known>): Set<Known> {
  const known = new Set(given);
  const waiting = new Map<Known, { readonly step: Step; missing: number }[]>();
  for (const step of steps) {
    const entry = { step, missing: step.needs.length };
    if (entry.missing === 0) for (const gift of step.gives) known.add(gift);
    for (const need of step.needs) {
      const entries = waiting.get(need) ?? [];
      waiting.set(need, entries);
      entries.push(entry);
    }
  }
  // A set's iterator also visits what is added on the way.
  for (const item of known) {
    for (const entry of waiting.get(item) ?? []) {
      if (--entry.missing === 0) for (const gift of entry.step.gives) known.add(gift);
    }
  }
  return known;
}
