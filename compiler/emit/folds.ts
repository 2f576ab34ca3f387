// Aggregates: the rows that they range over, folded.
import type { Procedure } from "../plan/plan.ts";
import { type Column, type FoldGoal, isUncertain } from "../rewrite/clause.ts";
import type { Body } from "./body.ts";
import { type Code, code } from "./code.ts";
import { helper } from "./declarations.ts";
import { procedureName } from "./procedures.ts";

export function emitFold(fold: FoldGoal & { readonly procedure: Procedure }, body: Body): void {
  const { aggregator, predicate, procedure, args } = fold;
  const outer = args.slice(0, fold.outer);
  const [result, ...witnesses] = args.slice(fold.outer);
  const call = code`${procedureName(procedure, body.context)}(${outer.map((term) => body.value(term))})`;
  const rows = body.constant(
    "rows",
    body.ifKnown(outer, predicate.fallible ? code`${helper("certainRows")}(${call})` : call),
  );
  const mayBeUnknown = predicate.fallible || outer.some(isUncertain);
  const ifKnown = (source: Code, value: Code, otherwise: Code = source): Code =>
    mayBeUnknown ? code`${helper("failed")}(${source}) ? ${otherwise} : ${value}` : value;
  const target = (): Column["type"] | undefined => predicate.columns[fold.outer]?.type;

  if (aggregator === "count") {
    body.unify(result, ifKnown(rows, code`${rows}.length`));
  } else if (aggregator === "sum" || aggregator === "mean") {
    if (aggregator === "mean") body.skipIf(ifKnown(rows, code`${rows}.length === 0`, code`false`));
    const add = helper(aggregator === "mean" ? "mean" : target() === "float" ? "sumFloats" : "sumNumbers");
    body.unify(result, ifKnown(rows, code`${add}(${rows}.map((each) => each[0]))`));
  } else {
    const [left, right] = aggregator === "min" ? [code`a[0]`, code`b[0]`] : [code`b[0]`, code`a[0]`];
    const order =
      target() === "symbol" ? code`${helper("compareSymbols")}(${left}, ${right})` : code`${left} - ${right}`;
    const ties = code`${helper("firstRows")}(${rows}, (a, b) => ${order})`;
    const best = body.loop(
      "best",
      ifKnown(rows, witnesses.length > 0 ? ties : code`${ties}.slice(0, 1)`, code`[${rows}]`),
    );
    for (const [column, slot] of [result, ...witnesses].entries())
      body.unify(slot, ifKnown(best, code`${best}[${column}]`));
  }
  if (isUncertain(result)) body.doubts.push(body.value(result));
}
