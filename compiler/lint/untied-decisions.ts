import { literalsIn, operationOf, patternsOf } from "../core/literals.ts";
import type { Atom, Pattern, Rule } from "../core/program.ts";
import { decisionUntied } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { traceFlow } from "./analysis/flow.ts";
import { decisionNames, decisionRules, placeOf, rulesIn, type Subject } from "./subject.ts";

const actionTests = ["IsTool", "IsToolCall", "QueriesHost"];

/** A test of some action, in a rule that asks nothing of the action that it decides. */
function strayTest({ head, body }: Rule): Atom | undefined {
  const patterns = literalsIn(body).flatMap(patternsOf);
  const isIdle = (pattern: Pattern): boolean =>
    pattern.kind === "wildcard" ||
    (pattern.kind === "variable" && patterns.indexOf(pattern) === patterns.lastIndexOf(pattern));
  const atoms = body.filter((literal) => literal.kind === "atom").filter((atom) => !atom.negated);
  const own = atoms.find((atom) => atom.relation.supplied === "Actions" && atom.args[0] === head[0]);
  if (!own?.args.every(isIdle)) return undefined;
  return atoms.find(({ relation, args }) =>
    relation.supplied === "Actions"
      ? !args.every(isIdle)
      : relation.origin === "prelude" && actionTests.includes(relation.name),
  );
}

export function untiedDecisions({ program, ownTrees }: Subject): Diagnostic[] {
  const defined = new Set(program.rules.map((rule) => rule.relation));
  const indexes = traceFlow(program.rules, (literal, { label, labelsOf }) => {
    if (literal.kind === "apply" && operationOf(literal)?.startsWith("to_"))
      label(literal.result, labelsOf(literal.args[0]));
    if (literal.kind !== "atom" || literal.negated) return;
    const { name, supplied } = literal.relation;
    if (supplied === "Actions" || supplied === "ActionMetadata" || decisionNames.includes(name))
      label(literal.args[0], ["index"]);
    // An empty relation gives no wrong index.
    else if (!supplied && !defined.has(literal.relation))
      for (const arg of literal.args) label(arg, ["index"]);
  });
  const broad = new Set(
    rulesIn(ownTrees).flatMap((rule) =>
      rule.annotations.some(({ name }) => name === "broad") ? placeOf(rule.span) : [],
    ),
  );
  return decisionRules(program).flatMap((rule) => {
    const { span } = rule.source;
    if (broad.has(placeOf(span))) return [];
    if (indexes.at(rule, rule.head[0]).size === 0) return decisionUntied.at(span, { fault: "index" });
    const test = strayTest(rule);
    return test ? decisionUntied.at(test.span, { fault: "test" }) : [];
  });
}
