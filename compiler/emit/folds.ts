// Aggregates: the rows that they range over, folded.
import { type Column, type FoldGoal, isUncertain } from "../analysis/clause.ts";
import type { Fold } from "../plan/plan.ts";
import type { Body } from "./body.ts";
import { type Code, code } from "./code.ts";
import { anyOf, compared, truthy } from "./conditions.ts";
import { helper } from "./declarations.ts";

/** How to get each aggregate from what a fold has gathered. */
export interface Outcomes {
  count(gathered: Code): Code;
  total(gathered: Code, kind: "numbers" | "floats" | "mean"): Code;
  /** The rows that tie for first place. */
  best(gathered: Code): Code;
}

export function emitFold(fold: Fold, body: Body): void {
  if (fold.write) {
    fold.write(body);
    return;
  }
  const outer = fold.args.slice(0, fold.outer).map((term) => body.value(term));
  const call = code`${body.context.procedureName(fold.procedure)}(${outer})`;
  if (fold.aggregator === "count") {
    const result = fold.args[fold.outer];
    const count = fold.predicate.fallible ? code`${helper("countOf")}(${call})` : code`${call}.length`;
    body.unify(result, body.ifKnown(fold.args.slice(0, fold.outer), count));
    if (isUncertain(result)) body.doubtIf(body.value(result));
    return;
  }
  const adders = { numbers: "sumNumbers", floats: "sumFloats", mean: "mean" } as const;
  emitOutcome(fold, body, "rows", fold.predicate.fallible ? code`${helper("certainRows")}(${call})` : call, {
    count: (rows) => code`${rows}.length`,
    total: (rows, kind) => code`${helper(adders[kind])}(${rows}.map((each) => each[0]))`,
    best: (rows) => {
      const ties = code`${helper("firstRows")}(${rows}, ${orderOf(fold.aggregator, fold.predicate.columns[fold.outer])})`;
      return hasWitnesses(fold) ? ties : code`${ties}.slice(0, 1)`;
    },
  });
}

export function hasWitnesses({ args, outer }: FoldGoal): boolean {
  return args.length > outer + 1;
}

/** For `min` and `max`: compares two rows by their first column. */
export function orderOf(aggregator: FoldGoal["aggregator"], target: Column | undefined): Code {
  const [left, right] = aggregator === "min" ? [code`a[0]`, code`b[0]`] : [code`b[0]`, code`a[0]`];
  return target?.type === "symbol"
    ? code`(a, b) => ${helper("compareSymbols")}(${left}, ${right})`
    : code`(a, b) => ${left} - ${right}`;
}

/** Binds the result and the witnesses. `gather` gives a failure only if the predicate is fallible. */
export function emitOutcome(
  fold: FoldGoal,
  body: Body,
  hint: string,
  gather: Code,
  outcomes: Outcomes,
): void {
  const { aggregator, predicate, args } = fold;
  const outer = args.slice(0, fold.outer);
  const [result, ...witnesses] = args.slice(fold.outer);
  const gathered = body.constant(hint, body.ifKnown(outer, gather));
  const mayBeUnknown = predicate.fallible || outer.some(isUncertain);
  const ifKnown = (source: Code, value: Code, otherwise: Code = source): Code =>
    mayBeUnknown ? code`${helper("failed")}(${source}) ? ${otherwise} : ${value}` : value;

  if (aggregator === "count") {
    body.unify(result, ifKnown(gathered, outcomes.count(gathered)));
  } else if (aggregator === "sum" || aggregator === "mean") {
    const unknown = mayBeUnknown ? [truthy(code`${helper("failed")}(${gathered})`)] : [];
    if (aggregator === "mean")
      body.require(anyOf([...unknown, compared(outcomes.count(gathered), ">", code`0`)]));
    const kind =
      aggregator === "mean" ? "mean" : predicate.columns[fold.outer]?.type === "float" ? "floats" : "numbers";
    body.unify(result, ifKnown(gathered, outcomes.total(gathered, kind)));
  } else {
    const best = body.loop("best", ifKnown(gathered, outcomes.best(gathered), code`[${gathered}]`));
    for (const [column, slot] of [result, ...witnesses].entries())
      body.unify(slot, ifKnown(best, code`${best}[${column}]`));
  }
  if (isUncertain(result)) body.doubtIf(body.value(result));
}
