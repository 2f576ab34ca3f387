// "Some message's value is above this one" holds of the greatest if it holds of any, so the rule needs one row.
import { type AtomGoal, type Term, without } from "../../analysis/clause.ts";
import type { Body } from "../../emit/body.ts";
import { type Choice, givenColumns, isBoundIn, type Join, lookUp } from "../../plan/access.ts";
import { CATCH_UP } from "../../plan/estimates.ts";
import { byKeys, conditionsOf } from "../../plan/phrases.ts";
import type { StrategyAccess } from "../../plan/plan.ts";
import { describeRange, placementOf, repeatsKey } from "../ranges.ts";
import { writeExtreme } from "./code.ts";

export function readExtreme(written: AtomGoal, join: Join): Choice | undefined {
  const { predicate } = written;
  if (predicate.strategy.kind !== "view" || isBoundIn(join, written.args[0])) return undefined;
  const { keys, args, settles } = lookUp(written, join);
  const others = without(join.remaining, settles);
  const { range, window, exact, places } = placementOf(written, others, (slot) => isBoundIn(join, slot));
  const own = args.filter((slot) => slot !== undefined);
  const [test, ...more] = without(others, exact).filter(
    (goal) =>
      !repeatsKey(goal, written, keys, [...others, { kind: "agree", args: join.result }]) &&
      goal.args.some((slot) => own.includes(slot as Term)),
  );
  if (test?.kind !== "compare" || !/^[<>]/.test(test.operator) || more.length > 0) return undefined;
  const [value, ...rivals] = test.args.filter((slot) => own.includes(slot as Term));
  const column = args.indexOf(value);
  if (
    rivals.length > 0 ||
    column < 1 ||
    places.includes(value) ||
    join.result.some((term) => own.includes(term))
  )
    return undefined;

  const atom = { ...written, args };
  const aggregator = test.operator.startsWith(">") === (test.args[0] === value) ? "max" : "min";
  const access: StrategyAccess = {
    kind: "strategy",
    keys,
    description: `fold: finds the ${aggregator === "max" ? "greatest" : "least"} ${predicate.columns[column]?.name} of the messages that match ${conditionsOf(predicate)}${byKeys(predicate, keys)} ${describeRange(range)}`,
    growth: [],
    mayLoop: true,
    calls: [],
    upkeep: () => [],
    write: (body: Body) => writeExtreme({ atom, keys, range, window, column, aggregator }, body),
  };
  const rows = keys.length > 0 ? 2 : 5;
  return {
    step: { kind: "read", atom, access, given: givenColumns(written, join) },
    cost: CATCH_UP + rows,
    rows,
    settles,
  };
}
