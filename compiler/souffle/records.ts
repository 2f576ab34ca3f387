// Soufflé types a record by the column that it stands in, and refuses one that stands in none, as in
// `[a] = [1]`. Such a record gets a column: that of a negated atom of an empty relation, which always holds.

import { literalsIn } from "../core/literals.ts";
import type { Literal, Pattern, RecordType, Relation, Rule } from "../core/program.ts";

function typedTerms({ head, body }: Rule): Set<Pattern> {
  const literals = literalsIn(body);
  const typed = new Set<Pattern>(head);
  for (const literal of literals) {
    if (literal.kind === "atom") for (const term of literal.args) typed.add(term);
    if (literal.kind === "construct") for (const term of literal.fields) typed.add(term);
    if (literal.kind === "apply" && literal.callee.kind === "custom") {
      for (const term of [literal.result, ...literal.args]) typed.add(term);
    }
  }
  for (const literal of literals) {
    if (literal.kind !== "compare" || !(typed.has(literal.left) || typed.has(literal.right))) continue;
    typed.add(literal.left).add(literal.right);
  }
  return typed;
}

export function withTypedRecords(rules: readonly Rule[]): Rule[] {
  const empties = new Map<RecordType, Relation>();
  const emptyOf = (type: RecordType): Relation => {
    const columns = [{ name: "value", type }];
    const relation = empties.get(type) ?? { name: `No${type.name}`, columns, origin: "lowering" };
    empties.set(type, relation);
    return relation;
  };
  return rules.map((rule) => {
    const typed = typedTerms(rule);
    const complete = (body: readonly Literal[]): Literal[] =>
      body.flatMap((literal): Literal[] => {
        if (literal.kind === "aggregate") return [{ ...literal, body: complete(literal.body) }];
        if (literal.kind !== "construct" || literal.type.kind !== "record" || typed.has(literal.value))
          return [literal];
        const { type, value, span } = literal;
        typed.add(value);
        return [literal, { kind: "atom", relation: emptyOf(type), args: [value], negated: true, span }];
      });
    return { ...rule, body: complete(rule.body) };
  });
}
