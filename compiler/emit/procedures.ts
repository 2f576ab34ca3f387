// A predicate, called in one way: its rules' functions, and the memo in front of them.

import type { Column, Predicate } from "../analysis/clause.ts";
import type { SourceRule } from "../core/program.ts";
import type { ClausePlan, Procedure } from "../plan/plan.ts";
import type { Context } from "./body.ts";
import { clauseFunction, type Delivery } from "./clauses.ts";
import { type Code, code, lines } from "./code.ts";
import { type Definition, type FunctionShape, helper } from "./declarations.ts";
import { keyedName } from "./names.ts";
import { rowTypeOf, truthTypeOf, typeOf } from "./types.ts";

/** Below this estimate, working an answer out again is as quick as remembering it. */
const WORTH_A_MEMO = 30;

export function procedureName(procedure: Procedure, context: Context, hint?: string): Code {
  const { module, plan } = context;
  const stem = hint ?? keyedName(procedure.predicate, procedure.bound);
  if (!plan.repeated.has(procedure) || procedure.cost < WORTH_A_MEMO) {
    return module.hoisted(procedure, "call", stem, () => allRules(procedure, context));
  }
  return module.hoisted(procedure, "call", stem, (name) => {
    const { parameters, returns } = signatureOf(procedure, context);
    const args = parameters.map((parameter) => parameter.name);
    const derive = module.hoisted(procedure, "derive", `${name.text}_anew`, () =>
      allRules(procedure, context),
    );
    const memo = module.constant(procedure, "memo", `${name.text}_memo`, () => {
      return { kind: "constant", scope: "session", value: code`${helper("newMemo")}<${returns}>(db)` };
    });
    const isOwnKey =
      args.length === 1 && typeof procedure.predicate.columns[procedure.bound[0] ?? 0]?.type === "string";
    const key = args.length === 0 ? code`0` : isOwnKey ? code`${args}` : code`memoKey`;
    const body = lines(
      args.length > 0 && !isOwnKey && code`const memoKey = ${memo}.keyOf([${args}]);`,
      code`return ${memo}.get(${key}) ?? ${memo}.set(${key}, ${derive}(${args}));`,
    );
    return { kind: "function", scope: "session", parameters, returns, body, beside: firstRuleOf(procedure) };
  });
}

export function ruleName(plan: ClausePlan, predicate: Predicate, delivery: Delivery, context: Context): Code {
  const suffix = `_line${plan.clause.sources[0].span.line}`;
  const hint = predicate.name + (predicate.name.endsWith(suffix) ? "_case" : suffix);
  return context.module.hoisted(plan, "rule", hint, () => clauseFunction(plan, predicate, delivery, context));
}

function firstRuleOf({ clauses }: Procedure): SourceRule | undefined {
  return clauses[0]?.clause.sources[0];
}

function signatureOf(
  { predicate, bound, outputs, form }: Procedure,
  { module }: Context,
): Omit<FunctionShape, "body"> {
  const names = module.names.forFunction();
  const parameters = bound.map((column) => {
    const { name, type } = predicate.columns[column] as Column;
    return { name: names.issue(name), type: typeOf(type, module) };
  });
  const returns =
    form === "truth" ? truthTypeOf(predicate) : code`readonly ${rowTypeOf(predicate, outputs, module)}[]`;
  return { parameters, returns };
}

function allRules(procedure: Procedure, context: Context): Definition {
  const { predicate, clauses, outputs, form } = procedure;
  const rowType = rowTypeOf(predicate, outputs, context.module);
  const [only] = clauses;
  if (only && clauses.length === 1) return clauseFunction(only, predicate, { kind: form, rowType }, context);
  const { parameters, returns } = signatureOf(procedure, context);
  const args = parameters.map(({ name }) => name);
  const rules = clauses.map((clause) =>
    ruleName(clause, predicate, { kind: form === "rows" ? "sink" : form, rowType }, context),
  );
  let body: Code;
  if (form === "rows") {
    const calls = rules.map((rule) => code`${rule}(${[code`found`, ...args]});`);
    body = lines(
      code`const found = ${helper("newRowSet")}<${rowType}>(db);`,
      ...calls,
      code`return found.rows;`,
    );
  } else if (predicate.fallible) {
    const calls = rules.map(
      (rule) => code`if (truth !== true) truth = ${helper("either")}(truth, ${rule}(${args}));`,
    );
    body = lines(code`let truth = false as ${returns};`, ...calls, code`return truth;`);
  } else body = lines(...rules.map((rule) => code`if (${rule}(${args})) return true;`), code`return false;`);
  return { kind: "function", scope: "session", parameters, returns, body, beside: firstRuleOf(procedure) };
}
