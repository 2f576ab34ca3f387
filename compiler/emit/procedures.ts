// A predicate, called in one way: a function for each of its rules, and one that gathers them.

import type { Column, Predicate } from "../analysis/clause.ts";
import { groupBy } from "../core/group-by.ts";
import type { ClausePlan, Procedure } from "../plan/plan.ts";
import { isChoice } from "../rewrite/choices.ts";
import type { Context } from "./body.ts";
import { type Alternatives, type Delivery, ruleFunction } from "./clauses.ts";
import { type Code, code, lines, quotation, remark } from "./code.ts";
import { type Definition, type FunctionShape, helper } from "./declarations.ts";
import type { Names } from "./names.ts";
import { rowTypeOf, truthTypeOf, typeOf } from "./types.ts";

/** Below this estimate, working an answer out again is as quick as remembering it. */
const WORTH_A_MEMO = 30;
/** A function that serves several callers works out columns that some of them do not read. */
const WORTH_A_SHARED_MEMO = 10;

export function procedureName(procedure: Procedure, context: Context): Code {
  const { module, plan } = context;
  const { predicate, outputs, form, cost } = procedure;
  const rules = byRule(procedure.clauses);
  const only = rules.length === 1 ? rules[0] : undefined;
  const { titles } = module;
  const title = only ? titles.inRule(predicate, only[0].clause.sources[0]) : titles.of(predicate);
  return module.hoisted(procedure, "call", title + titles.wayOf(procedure), () => {
    const isShared = [...plan.servers.values()].includes(procedure);
    const isWorthIt = cost >= (isShared ? WORTH_A_SHARED_MEMO : WORTH_A_MEMO) && !isChoice(predicate);
    const isRemembered = isWorthIt && plan.repeated.has(procedure);
    if (!only) return { ...allRules(procedure, rules, context), isRemembered };
    const delivery: Delivery =
      form === "truth" ? { kind: form } : { kind: form, rowType: rowTypeOf(predicate, outputs, module) };
    const definition = ruleFunction(only, predicate, delivery, context);
    return { ...definition, ...roleOf(procedure, context), isRemembered };
  });
}

/** Says what a function is to its rule, beside the others that the rule may have. */
function roleOf(
  { predicate, bound, outputs }: Procedure,
  { module }: Context,
): Pick<Definition, "comment" | "isPart" | "way"> {
  const { name, written, columns, strategy } = predicate;
  const part = (comment: Code): Pick<Definition, "comment" | "isPart"> => ({ comment, isPart: true });
  if (isChoice(predicate)) return part(lines(remark`Its alternatives:`, quotation(predicate.span)));
  if (predicate.isFolded) return part(remark`The rows that its \`${written ?? name}\` ranges over.`);
  if (strategy.kind === "move" || strategy.kind === "change")
    return part(remark`Its part in the walk, at one message.`);
  if (predicate.latestIn !== undefined) return part(remark`The latest messages for which it holds.`);
  if (written) return part(remark`A helper that the compiler made of \`${written}\`.`);
  if (module.titles.isLowered(predicate))
    return part(remark`A helper that the compiler made of one of its conditions.`);
  const listed = (places: readonly number[]): string =>
    places.map((column) => `\`${columns[column]?.name}\``).join(", ");
  const gives = outputs.length > 0 ? `, for ${listed(outputs)}` : ", for whether it holds";
  return { way: `, given ${listed(bound) || "nothing"}${gives}` };
}

/** The plans that come from each of the author's rules. */
export function byRule(plans: readonly ClausePlan[]): Alternatives[] {
  return [...groupBy(plans, ({ clause }) => clause.sources[0]).values()] as Alternatives[];
}

/** For one of a predicate's several rules, in a procedure or else in a table. */
export function ruleName(
  rule: Alternatives,
  predicate: Predicate,
  delivery: Delivery,
  context: Context,
  procedure?: Procedure,
): Code {
  const { titles } = context.module;
  const hint =
    titles.atLine(predicate, rule[0].clause.sources[0]) + (procedure ? titles.wayOf(procedure) : "");
  return context.module.hoisted(rule[0], "rule", hint, () => ({
    ...ruleFunction(rule, predicate, delivery, context),
    ...(procedure && roleOf(procedure, context)),
  }));
}

function signatureOf(
  { predicate, bound, outputs, form }: Procedure,
  names: Names,
  { module }: Context,
): Omit<FunctionShape, "body"> {
  const parameters = bound.map((column) => {
    const { name, type } = predicate.columns[column] as Column;
    return { name: names.issue(name), type: typeOf(type, module) };
  });
  const returns =
    form === "truth" ? truthTypeOf(predicate) : code`readonly ${rowTypeOf(predicate, outputs, module)}[]`;
  return { parameters, returns };
}

function allRules(procedure: Procedure, rules: readonly Alternatives[], context: Context): Definition {
  const { module } = context;
  const { predicate, outputs, form } = procedure;
  const rowType = form === "rows" && rowTypeOf(predicate, outputs, module);
  const names = module.names.forFunction();
  const { parameters, returns } = signatureOf(procedure, names, context);
  const out = names.issue("out");
  const args = [...(form === "rows" ? [out] : []), ...parameters.map(({ name }) => name)];
  const delivery: Delivery = rowType ? { kind: "sink", rowType } : { kind: "truth" };
  const calls = rules.map(
    (rule) => code`${ruleName(rule, predicate, delivery, context, procedure)}(${args})`,
  );
  const [first, ...others] = calls;
  let body: Code;
  if (rowType) {
    body = lines(
      code`const ${out} = ${helper("newRowSet")}<${rowType}>(db);`,
      ...calls.map((call) => code`${call};`),
      code`return ${out}.rows;`,
    );
  } else if (first && predicate.fallible) {
    body = lines(
      code`let truth = ${first};`,
      ...others.map((call) => code`if (truth !== true) truth = ${helper("either")}(truth, ${call});`),
      code`return truth;`,
    );
  } else body = lines(...calls.map((call) => code`if (${call}) return true;`), code`return false;`);
  const comment = remark`\`${predicate.written ?? predicate.name}\`, by any of its rules.`;
  const beside = rules[0]?.[0].clause.sources[0];
  return { kind: "function", scope: "session", parameters, returns, body, beside, comment };
}
