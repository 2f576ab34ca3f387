// The arithmetic of aggregates. Values are added exactly and rounded once, so their order changes nothing.
import { addExactly, type ExactSum, rounded } from "../../runtime/evaluator/exact-sum.ts";
import { Failure } from "../../runtime/evaluator/failure.ts";
import { outOfRange } from "./failures.ts";

interface Summed {
  readonly count: number;
  readonly sum: ExactSum;
}

/** More bits than any array's length has. */
const HEADROOM = 64;

/** Fails only if the total is out of range, whatever happens on the way. */
export function numberTotal({ sum }: Summed): number | Failure {
  const total = rounded(sum);
  return Number.isSafeInteger(total) ? total + 0 : new Failure(`the \`sum\` ${outOfRange}`);
}

export function floatTotal({ sum }: Summed): number | Failure {
  const total = rounded(sum);
  return Number.isFinite(total) ? total + 0 : new Failure(`the \`sum\` ${outOfRange}`);
}

/** Of at least one value. It lies between the values, so it is in range even where their sum is not. */
export function average({ sum, count }: Summed): number | Failure {
  const direct = rounded(sum) / count;
  const result = Number.isFinite(direct) ? direct : (rounded(sum, -HEADROOM) / count) * 2 ** HEADROOM;
  return Number.isFinite(result) ? result + 0 : new Failure(`the \`mean\` ${outOfRange}`);
}

function summed(values: readonly number[]): Summed {
  return { count: values.length, sum: values.reduce<ExactSum>(addExactly, 0) };
}

export function sumNumbers(values: readonly number[]): number | Failure {
  return numberTotal(summed(values));
}

export function sumFloats(values: readonly number[]): number | Failure {
  return floatTotal(summed(values));
}

export function mean(values: readonly number[]): number | Failure {
  return average(summed(values));
}
