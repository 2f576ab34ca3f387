// From checked clauses to core rules.
import { requiredFacts } from "../../grammar/annotations.ts";
import type { Context } from "../check/context.ts";
import type { Clause } from "../check/rules/clause.ts";
import type { Placed } from "../check/sources.ts";
import type { Program, Relation, Rule, SourceRule } from "../core/program.ts";
import { denialColumns, unlistedOf } from "./annotations.ts";
import { lowerBody } from "./conditions.ts";
import { Flattener } from "./flattener.ts";
import { Requirements } from "./requirements.ts";
import { Target } from "./target.ts";

export function lower(clauses: readonly Clause[], context: Context): Omit<Program, "name" | "hash"> {
  const { relations } = context;
  const target = new Target(relations.all);
  const sources = new Map<Placed<"rule">, SourceRule>();
  const requiring = new Map<Rule, string[]>();
  for (const clause of clauses) {
    const { rule, head } = clause;
    const source = sources.get(rule) ?? sourceOf(rule, context);
    sources.set(rule, source);
    const body = new Flattener(
      { clause, source, context, target, variables: new Map(), lowerBody },
      head.span,
    );
    lowerBody(clause.conjuncts, body);
    const terms = head.args.map((argument) => body.term(argument));
    const relation = target.relationOf(clause.relation);
    if (clause.relation.name !== head.relation.text)
      terms.push(...denialColumns(rule.item, body.ruleVariables(), body));
    const lowered = { relation, head: terms, body: body.literals, source };
    target.rules.push(lowered);
    const required = requiredFacts(rule.item);
    if (required.length > 0) requiring.set(lowered, required);
  }
  const builtIn = (name: string): Relation => target.relationOf(relations.builtIn(name));
  const decisions = relations.builtIn("IsAuthorized") && {
    isAuthorized: builtIn("IsAuthorized"),
    denialReason: builtIn("DenialReason"),
    applyTransform: builtIn("ApplyTransform"),
  };
  if (decisions && requiring.size > 0) {
    const supplied = { actions: builtIn("Actions"), actionMetadata: builtIn("ActionMetadata") };
    const requirements = new Requirements(target, { ...supplied, ...decisions });
    for (const [rule, names] of requiring)
      if (Object.values(decisions).includes(rule.relation)) requirements.require(rule, names);
  }
  return {
    relations: target.relations,
    rules: target.rules,
    functors: [...target.functors],
    outputs: [...relations.outputs].map((symbol) => target.relationOf(symbol)),
    ...(decisions && { decisions }),
  };
}

function sourceOf({ item, file, layer }: Placed<"rule">, { relations }: Context): SourceRule {
  const allows = item.heads.some(({ relation }) => relation.text === "IsAuthorized");
  const unlisted = allows && relations.builtIn("IsAuthorized") ? unlistedOf(item) : undefined;
  return { span: item.span, file, authored: layer !== "prelude", ...(unlisted && { unlisted }) };
}
