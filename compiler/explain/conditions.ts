// Puts a core rule's literals back together into the conditions that its author wrote.
import type { Span } from "../../grammar/tree.ts";
import type { Literal, Rule, Variable } from "../core/program.ts";
import { locationOf } from "../interpreter/decide.ts";
import { variablesOf } from "../interpreter/stages.ts";
import { append } from "../interpreter/table.ts";
import type { Cell } from "../interpreter/values.ts";
import type { HeldCondition, QuotedRule } from "./explanation.ts";
import { neckOf, quote, showBindings } from "./wording.ts";

export interface Condition {
  readonly span: Span;
  readonly text: string;
  readonly literals: readonly Literal[];
  /** It computes a column of the head. */
  readonly inHead: boolean;
}

/** In source order, but with the head last. */
export function conditionsOf(rule: Rule): Condition[] {
  const groups = new Map<string, Literal[]>();
  for (const literal of rule.body) append(groups, `${literal.span.start},${literal.span.end}`, literal);
  const neck = neckOf(rule.source.span);
  return [...groups.values()]
    .map((literals): Condition => {
      const { span } = literals[0] as Literal;
      const text = span.inverted ? `!(${quote(span)})` : quote(span);
      return { span, text, literals, inHead: span.start < neck };
    })
    .sort((a, b) => Number(a.inHead) - Number(b.inHead) || a.span.start - b.span.start);
}

export function literalsOf(conditions: readonly Condition[]): Literal[] {
  return conditions.flatMap(({ literals }) => literals);
}

/** The variables of a condition that its author named. */
export function namedVariables({ literals }: Condition): Variable[] {
  return [...new Set(literals.flatMap(variablesOf))].filter(({ standsFor }) => !standsFor);
}

/** Each variable is shown with the first condition that names it. */
export function withValues(
  conditions: readonly Condition[],
  values: ReadonlyMap<Variable, Cell>,
): HeldCondition[] {
  const named = new Set<Variable>();
  return conditions.map((condition) => {
    const fresh = namedVariables(condition).filter((variable) => !named.has(variable));
    for (const variable of fresh) named.add(variable);
    return { text: condition.text, bindings: showBindings(fresh, values) };
  });
}

export function quoteRule({ source }: Rule): QuotedRule {
  return { ...locationOf(source), head: quote({ ...source.span, end: neckOf(source.span) }) };
}
