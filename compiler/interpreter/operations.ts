import type { Aggregator, Comparison } from "../../grammar/tree.ts";
import { isAsync } from "../../runtime/check/functors.ts";
import { Failure } from "../../runtime/evaluator/failure.ts";
import type { Value } from "../../runtime/evaluator/value.ts";
import type { LoggedAnswer } from "../../runtime/history/answers.ts";
import { implementationOf } from "../../stdlib/implementations.ts";
import { mean, sumFloats, sumNumbers } from "../../stdlib/operators/folds.ts";
import type { Callee, CustomFunctor, Type } from "../core/program.ts";
import { hasType, type Numbering, order } from "./values.ts";

/** The policy's own functors, by name. */
export type Functors = Readonly<Record<string, unknown>>;

/** A logged answer stands in for its call, and a functor that waits is never called. */
export function withAnswers(
  functors: Functors,
  names: readonly string[],
  answers: readonly LoggedAnswer[],
): Functors {
  const logged = new Map(answers.map(([name, args, answer]) => [JSON.stringify([name, args]), answer]));
  const callOf = (name: string, args: readonly Value[]): unknown => {
    const answer = logged.size > 0 ? logged.get(JSON.stringify([name, args])) : undefined;
    if (answer !== undefined) return answer;
    if (isAsync(functors[name])) throw new Error("the log holds no answer to this call");
    return (functors[name] as (...args: readonly Value[]) => unknown)(...args);
  };
  return Object.fromEntries(
    names.map((name) => [name, (...args: readonly Value[]): unknown => callOf(name, args)]),
  );
}

function callCustom(functor: CustomFunctor, args: readonly Value[], functors: Functors): Value | Failure {
  try {
    const result = (functors[functor.name] as (...args: readonly Value[]) => unknown)(...args);
    // A promise is the wrong type, and its rejection must not end the process.
    if (result instanceof Promise) result.catch(() => {});
    if (hasType(result, functor.result)) return result;
    return new Failure(`\`@${functor.name}\` returned a value of the wrong type`);
  } catch (error) {
    return new Failure(`\`@${functor.name}\` threw: ${error instanceof Error ? error.message : "no Error"}`);
  }
}

/** Every result of a call: one, except for a range. */
export function call(callee: Callee, args: readonly Value[], functors: Functors): Iterable<Value> | Failure {
  if (callee.kind === "field") {
    const [record] = args;
    if (Array.isArray(record)) return [record[callee.index]];
    return new Failure(`\`nil\` has no field \`${callee.record.fields[callee.index]?.name}\``);
  }
  const result =
    callee.kind === "custom"
      ? callCustom(callee.functor, args, functors)
      : (implementationOf(callee.operation) as (...args: readonly Value[]) => unknown)(...args);
  if (result instanceof Failure) return result;
  return (callee.kind === "range" ? result : [result]) as Iterable<Value>;
}

export function compare(operator: Comparison, left: Value, right: Value, numbering: Numbering): boolean {
  switch (operator) {
    case "=":
      return numbering.same(left, right);
    case "!=":
      return !numbering.same(left, right);
    case "<":
      return order(left, right) < 0;
    case "<=":
      return order(left, right) <= 0;
    case ">":
      return order(left, right) > 0;
    case ">=":
      return order(left, right) >= 0;
  }
}

/** The aggregate of `targets`, or `undefined` where it gives no row. */
export function fold(
  aggregator: Aggregator,
  targets: readonly Value[],
  type: Type,
): Value | Failure | undefined {
  if (aggregator === "count") return targets.length;
  if (aggregator !== "sum" && targets.length === 0) return undefined;
  if (aggregator === "min" || aggregator === "max") {
    const sign = aggregator === "min" ? -1 : 1;
    return targets.reduce((best, other) => (sign * order(other, best) > 0 ? other : best));
  }
  const add = aggregator === "mean" ? mean : type === "float" ? sumFloats : sumNumbers;
  return add(targets as readonly number[]);
}
