import { Failure } from "../../runtime/evaluator/failure.ts";
import { belowZero, dividesByZero, exact, failure, finite } from "./failures.ts";

export function add(a: number, b: number): number | Failure {
  return exact(a + b, a, "+", b);
}

export function addFloats(a: number, b: number): number | Failure {
  return finite(a + b, a, "+", b);
}

export function subtract(a: number, b: number): number | Failure {
  return exact(a - b, a, "-", b);
}

export function subtractUnsigned(a: number, b: number): number | Failure {
  return a >= b ? a - b : failure(a, "-", b, belowZero);
}

export function subtractFloats(a: number, b: number): number | Failure {
  return finite(a - b, a, "-", b);
}

export function negate(a: number): number {
  return 0 - a;
}

export function negateUnsigned(a: number): number | Failure {
  return a === 0 ? 0 : new Failure(`\`-${a}\` ${belowZero}`);
}

export function multiply(a: number, b: number): number | Failure {
  return exact(a * b, a, "*", b);
}

export function multiplyFloats(a: number, b: number): number | Failure {
  return finite(a * b, a, "*", b);
}

export function divide(a: number, b: number): number | Failure {
  return b === 0 ? failure(a, "/", b, dividesByZero) : Math.trunc(a / b) + 0;
}

export function divideFloats(a: number, b: number): number | Failure {
  return b === 0 ? failure(a, "/", b, dividesByZero) : finite(a / b, a, "/", b);
}

export function remainder(a: number, b: number): number | Failure {
  return b === 0 ? failure(a, "%", b, dividesByZero) : (a % b) + 0;
}

/** A negative exponent divides, and so truncates. */
export function power(base: number, exponent: number): number | Failure {
  if (exponent === 0) return 1;
  if (base === 0) return exponent < 0 ? failure(base, "^", exponent, dividesByZero) : 0;
  if (Math.abs(base) === 1) return exponent % 2 === 0 ? 1 : base;
  if (exponent < 0) return 0;
  // `**` may round a result that a double can hold exactly. This overflows within 53 steps.
  let result = 1;
  for (let step = 0; step < exponent && Number.isSafeInteger(result); step++) result *= base;
  return exact(result, base, "^", exponent);
}

export function powerFloats(base: number, exponent: number): number | Failure {
  if (base === 0 && exponent < 0) return failure(base, "^", exponent, dividesByZero);
  return finite(base ** exponent, base, "^", exponent);
}

export function minNumber(...values: number[]): number {
  return Math.min(...values);
}

export function maxNumber(...values: number[]): number {
  return Math.max(...values);
}
