// Puts a core rule's literals back together into the conditions that its author wrote.
import type { Span } from "../../grammar/tree.ts";
import type { Literal, Rule, Variable } from "../core/program.ts";
import { locationOf } from "../interpreter/decide.ts";
import { variablesOf } from "../interpreter/stages.ts";
import { append } from "../interpreter/table.ts";
import type { QuotedRule } from "./explanation.ts";
import { neckOf, quote } from "./wording.ts";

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
      return { span, text: quote(span), literals, inHead: span.start < neck };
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

export function quoteRule({ source }: Rule): QuotedRule {
  return { ...locationOf(source), head: quote({ ...source.span, end: neckOf(source.span) }) };
}
