// What keeps rows between calls: facts, views, flows, tables and their indexes.

import { Level, type Predicate, type Stratum, suppliedName } from "../analysis/clause.ts";
import type { Procedure, StratumPlan, TableRule } from "../plan/plan.ts";
import { columnsOf } from "../plan/planner.ts";
import type { Context } from "./body.ts";
import { type Delivery, ruleFunction } from "./clauses.ts";
import { type Code, code, lines, longArray, remark } from "./code.ts";
import { type Definition, helper } from "./declarations.ts";
import { byRule, ruleName } from "./procedures.ts";
import { rowTypeOf } from "./types.ts";

export function storeName(predicate: Predicate, context: Context): Code {
  const { strategy } = predicate;
  if (strategy.kind === "supplied")
    return suppliedName(predicate) === "PolicyMetadata" ? code`db.metadata` : code`db.actionMetadata`;
  return context.module.constant(
    predicate,
    "store",
    `${context.module.titles.of(predicate)}_${strategy.kind}`,
    () => {
      if (strategy.kind === "view") return view(predicate, context);
      if (strategy.kind !== "table") return facts(predicate, context);
      return perSession(
        code`${stratumName(strategy.stratum, context)}.table<${wholeRow(predicate, context)}>()`,
      );
    },
  );
}

export function ancestorTestName(predicate: Predicate, orCurrent: boolean, context: Context): Code {
  const [role, some] = orCurrent
    ? ["in_context", helper("someInContext")]
    : ["in_ancestry", helper("someAncestor")];
  return context.module.constant(predicate, role, `${context.module.titles.of(predicate)}_${role}`, () => {
    const procedure = context.plan.tests.get(predicate);
    if (procedure)
      return perSession(code`${some}(db, ${messageRule(procedure, { kind: "truth" }, context)})`);
    const rows = code`${storeName(predicate, context)}.at(message)`;
    return perSession(
      code`${some}(db, (message) => ${predicate.fallible ? code`${helper("truthOf")}(${rows})` : code`${rows}.length > 0`})`,
    );
  });
}

export function perSession(value: Code): Definition {
  return { kind: "constant", scope: "session", value };
}

export function wholeRow(predicate: Predicate, { module }: Context): Code {
  return rowTypeOf(predicate, columnsOf(predicate), module);
}

export function lifetimeOf(level: number): string {
  return level === Level.check ? "check" : level === Level.metadata ? "metadata" : "session";
}

function facts(predicate: Predicate, context: Context): Definition {
  const rows = predicate.clauses.map(
    ({ head }) => code`[${head.map((term) => (term.kind === "constant" ? term.value : null))}]`,
  );
  const sources = predicate.clauses.flatMap((clause) => clause.sources);
  return {
    kind: "constant",
    scope: "module",
    value: code`${helper("facts")}<${wholeRow(predicate, context)}>(${longArray(rows)})`,
    sources,
  };
}

function messageRule(
  { predicate, clauses: [clause] }: Procedure,
  delivery: Delivery,
  context: Context,
): Code {
  if (!clause) throw new Error("a view has no rule");
  const title = context.module.titles.of(predicate);
  return context.module.hoisted(clause, "rule", `${title}_of_message`, () => ({
    ...ruleFunction([clause], predicate, delivery, context),
    comment: remark`Once a message, the part of the rule that reads only that message.`,
    isPart: true,
  }));
}

function view(predicate: Predicate, context: Context): Definition {
  const rowType = wholeRow(predicate, context);
  const rule = messageRule(
    context.plan.views.get(predicate) as Procedure,
    { kind: "sink", rowType },
    context,
  );
  const args = context.plan.viewsByMessage.has(predicate) ? [rule, "byMessage"] : [rule];
  return perSession(code`${helper("newView")}<${rowType}>(db, ${args})`);
}

function stratumName(stratum: Stratum, context: Context): Code {
  const { module, plan } = context;
  const [{ name, level }] = stratum.predicates as [Predicate];
  const run = (role: string, rules: readonly TableRule[]): Code =>
    module.hoisted(stratum, role, `${name}_${role}`, () => {
      const calls = stratum.predicates.flatMap((predicate) => {
        const delivery: Delivery = { kind: "sink", rowType: wholeRow(predicate, context) };
        const own = rules.filter((rule) => rule.predicate === predicate).map((rule) => rule.plan);
        return byRule(own).map(
          (rule) => code`${ruleName(rule, predicate, delivery, context)}(${storeName(predicate, context)});`,
        );
      });
      return {
        kind: "function",
        scope: "session",
        parameters: [],
        returns: code`void`,
        body: lines(...calls),
        beside: rules[0]?.plan.clause.sources[0],
      };
    });
  return module.constant(stratum, "stratum", `${name}_stratum`, () => {
    const { base, step } = plan.strata.get(stratum) as StratumPlan;
    const rounds = step.length > 0 ? [run("step", step)] : [];
    return perSession(
      code`${helper("newStratum")}(db, ${[lifetimeOf(level), run("base", base), ...rounds]})`,
    );
  });
}
