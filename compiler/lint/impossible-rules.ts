import type { Span } from "../../grammar/tree.ts";
import { groupBy } from "../core/group-by.ts";
import { constantIn, isSwitchedOff } from "../core/literals.ts";
import type { Rule } from "../core/program.ts";
import { ruleNeverHolds } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { noHostName } from "./analysis/constants.ts";
import { contradictionIn } from "./analysis/contradiction.ts";
import { isOwn, placeOf, rulesIn, type Subject } from "./subject.ts";

function textOf({ file, start, end }: Span): string {
  const text = file.text.slice(start, end).replace(/\s*[\r\n]\s*/g, " ");
  return text.length > 80 ? `${text.slice(0, 80)}…` : text;
}

export function impossibleRules(subject: Subject): Diagnostic[] {
  const defined = new Set(
    rulesIn(subject.trees).flatMap((rule) => rule.heads.map((head) => head.relation.text)),
  );
  const faultOf = ({ body }: Rule): Diagnostic | undefined => {
    // `false` turns a rule off on purpose.
    if (body.some(isSwitchedOff)) return undefined;
    const clash = contradictionIn(body);
    if (clash?.[0]) return ruleNeverHolds.at(clash[0], { conditions: [...new Set(clash.map(textOf))] });
    for (const literal of body) {
      if (literal.kind !== "atom" || literal.negated) continue;
      const { name, origin, span } = literal.relation;
      const host = origin === "prelude" && name === "QueriesHost" && constantIn(body, literal.args[1]);
      if (typeof host === "string" && noHostName.test(host)) return ruleNeverHolds.at(literal.span, { host });
      if (origin === "policy" && !defined.has(name) && span && isOwn(subject, span))
        return ruleNeverHolds.at(literal.span, { empty: name });
    }
    return undefined;
  };
  const rules = subject.program.rules.filter(
    ({ source, relation }) => relation.origin !== "lowering" && isOwn(subject, source.span),
  );
  // Multiplying out `(A; B), (C; D)` makes dead alternatives in sound rules, so all must be dead.
  return [...groupBy(rules, (rule) => placeOf(rule.source.span)).values()].flatMap((alternatives) => {
    const first = alternatives[0] && faultOf(alternatives[0]);
    return first && alternatives.every(faultOf) ? first : [];
  });
}
