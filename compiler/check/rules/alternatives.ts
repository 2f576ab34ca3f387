// Disjunctive normal form.
import type { Atom, Comparison, Condition, Expression } from "../../../grammar/tree.ts";
import type { ConditionSpan } from "../../core/program.ts";

interface Sides {
  readonly left: Expression;
  readonly right: Expression;
}

/** A condition with no `,` or `;` in it. */
export type Conjunct = { readonly span: ConditionSpan } & (
  | { readonly kind: "atom"; readonly atom: Atom; readonly negated: boolean }
  | ({ readonly kind: "comparison"; readonly operator: Comparison } & Sides)
  | ({ readonly kind: "contains" | "match"; readonly negated: boolean } & Sides)
  | { readonly kind: "has"; readonly args: readonly Expression[]; readonly negated: boolean }
  | { readonly kind: "false" }
);

const opposites: Readonly<Record<Comparison, Comparison>> = {
  "=": "!=",
  "!=": "=",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
};

export function operandsOf(conjunct: Conjunct): readonly Expression[] {
  if (conjunct.kind === "false") return [];
  if (conjunct.kind === "has") return conjunct.args;
  return conjunct.kind === "atom" ? conjunct.atom.args : [conjunct.left, conjunct.right];
}

/** `has(x.name)` is written as an atom is. */
export type IsPresenceTest = (atom: Atom) => boolean;

/** `span` takes in a `!` that stands directly before the condition. */
export function alternativesOf(
  condition: Condition,
  isPresenceTest: IsPresenceTest,
  negated = false,
  span: ConditionSpan = condition.span,
): Conjunct[][] {
  switch (condition.kind) {
    case "not":
      return alternativesOf(condition.operand, isPresenceTest, !negated, span);
    case "and":
    case "or": {
      const parts = condition.parts.map((part) =>
        alternativesOf(part, isPresenceTest, negated, negated ? { ...part.span, inverted: true } : part.span),
      );
      return (condition.kind === "or") !== negated ? parts.flat() : combinations(parts);
    }
    case "boolean":
      return condition.value !== negated ? [[]] : [[{ kind: "false", span }]];
    case "atom":
      if (isPresenceTest(condition)) return [[{ kind: "has", args: condition.args, negated, span }]];
      return [[{ kind: "atom", atom: condition, negated, span }]];
    case "comparison":
      return [
        [{ ...condition, operator: negated ? opposites[condition.operator] : condition.operator, span }],
      ];
    default:
      return [[{ ...condition, negated, span }]];
  }
}

function combinations(parts: readonly Conjunct[][][]): Conjunct[][] {
  return parts.reduce(
    (prefixes, choices) => prefixes.flatMap((prefix) => choices.map((choice) => prefix.concat(choice))),
    [[]],
  );
}
