// Soufflé cannot take apart a branch that the same rule builds, as in `v = $Line(1), v = $Line(n)`. So two
// patterns for one value become one, and equations between their fields.
import type { Construct, Literal, Pattern, Rule, Term } from "../core/program.ts";

/** `term`, and every term that equations of `body` make equal to it. */
function equalsOf(term: Term, body: readonly Literal[]): Set<Term> {
  const equals = new Set([term]);
  for (const known of equals) {
    for (const literal of body) {
      if (literal.kind !== "compare" || literal.operator !== "=") continue;
      if (literal.left === known || literal.right === known) equals.add(literal.left).add(literal.right);
    }
  }
  return equals;
}

function merged(first: Construct, second: Construct): Literal[] {
  const equation = (left: Term, right: Term): Literal => ({
    kind: "compare",
    operator: "=",
    left,
    right,
    span: second.span,
  });
  const fields = first.fields.map((field, at) =>
    field.kind === "wildcard" ? (second.fields[at] as Pattern) : field,
  );
  const equations = first.fields.flatMap((field, at) => {
    const other = second.fields[at] as Pattern;
    return field.kind === "wildcard" || other.kind === "wildcard" ? [] : [equation(field, other)];
  });
  return [{ ...first, fields }, ...equations];
}

/** Nothing for a rule that wants one value to be two branches, and so never holds. */
export function withMergedPatterns(rule: Rule): Rule[] {
  const constructs = rule.body.filter((literal) => literal.kind === "construct");
  for (const first of constructs) {
    const equals = equalsOf(first.value, rule.body);
    const second = constructs.find((other) => other !== first && equals.has(other.value));
    if (!second) continue;
    if (first.branch !== second.branch) return [];
    const body = rule.body.flatMap((literal) =>
      literal === first ? merged(first, second) : literal === second ? [] : [literal],
    );
    return withMergedPatterns({ ...rule, body });
  }
  return [rule];
}
