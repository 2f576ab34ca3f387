// The arithmetic of aggregates. No result depends on the order of the values.
import { Failure } from "../../runtime/evaluator/failure.ts";
import { outOfRange } from "./failures.ts";

/** A power of two, so that scaling by it is exact, and more than any array's length. */
const headroom = 0x4_0000_0000;

/** Fails only if the total is out of range, whatever happens on the way. */
export function sumNumbers(values: readonly number[]): number | Failure {
  let total = 0;
  for (const value of values) {
    total += value;
    if (!Number.isSafeInteger(total)) {
      total = Number(values.reduce((sum, each) => sum + BigInt(each), 0n));
      break;
    }
  }
  return Number.isSafeInteger(total) ? total : new Failure(`the \`sum\` ${outOfRange}`);
}

/** Neumaier's compensated sum, in ascending order. */
function orderedSum(values: readonly number[]): number {
  let total = 0;
  let lost = 0;
  for (const value of Float64Array.from(values).sort()) {
    const next = total + value;
    lost += Math.abs(total) >= Math.abs(value) ? total - next + value : value - next + total;
    total = next;
  }
  return total + lost;
}

function dividedSum(name: string, values: readonly number[], divisor: number): number | Failure {
  let result = orderedSum(values) / divisor;
  if (!Number.isFinite(result)) {
    result = (orderedSum(values.map((value) => value / headroom)) / divisor) * headroom;
  }
  return Number.isFinite(result) ? result + 0 : new Failure(`the \`${name}\` ${outOfRange}`);
}

export function sumFloats(values: readonly number[]): number | Failure {
  return dividedSum("sum", values, 1);
}

/** Of at least one value. */
export function mean(values: readonly number[]): number | Failure {
  return dividedSum("mean", values, values.length);
}
