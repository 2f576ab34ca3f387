import { Failure } from "../../runtime/evaluator/failure.ts";

export const outOfRange = "is out of range";
export const belowZero = "is below 0, which `unsigned` cannot hold";
export const dividesByZero = "divides by zero";

export function failure(left: number, operator: string, right: number, problem: string): Failure {
  return new Failure(`\`${left} ${operator} ${right}\` ${problem}`);
}

// Adding 0 turns -0 into 0 and changes nothing else.

export function exact(result: number, left: number, operator: string, right: number): number | Failure {
  return Math.abs(result) <= Number.MAX_SAFE_INTEGER
    ? result + 0
    : failure(left, operator, right, outOfRange);
}

export function finite(result: number, left: number, operator: string, right: number): number | Failure {
  if (Number.isFinite(result)) return result + 0;
  return failure(left, operator, right, Number.isNaN(result) ? "is not a real number" : outOfRange);
}
