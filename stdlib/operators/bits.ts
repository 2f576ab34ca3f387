// Bit operators work in unbounded two's complement, where JavaScript's own stop at 32 bits.
import { Failure } from "../../runtime/evaluator/failure.ts";
import { belowZero, exact, failure, outOfRange } from "./failures.ts";

const lowSpan = 0x1_0000_0000;
const negativeShift = "shifts by a negative count";

function high(value: number): number {
  return Math.floor(value / lowSpan);
}

function join(highBits: number, lowBits: number): number {
  return highBits * lowSpan + (lowBits >>> 0);
}

/** A longer shift than this one gives the same answer. */
function scale(count: number): number {
  return Number(1n << BigInt(Math.min(count, 64)));
}

export function bitAndUnsigned(a: number, b: number): number {
  return join(high(a) & high(b), a & b);
}

/** Two negative operands can give -2^53, just out of range. */
export function bitAnd(a: number, b: number): number | Failure {
  return exact(bitAndUnsigned(a, b), a, "band", b);
}

export function bitOr(a: number, b: number): number {
  return join(high(a) | high(b), a | b);
}

export function bitXorUnsigned(a: number, b: number): number {
  return join(high(a) ^ high(b), a ^ b);
}

export function bitXor(a: number, b: number): number | Failure {
  return exact(bitXorUnsigned(a, b), a, "bxor", b);
}

export function bitNot(a: number): number | Failure {
  return a === Number.MAX_SAFE_INTEGER ? new Failure(`\`bnot ${a}\` ${outOfRange}`) : -1 - a;
}

export function bitNotUnsigned(a: number): number | Failure {
  return new Failure(`\`bnot ${a}\` ${belowZero}`);
}

export function shiftLeft(a: number, count: number): number | Failure {
  return count < 0 ? failure(a, "bshl", count, negativeShift) : exact(a * scale(count), a, "bshl", count);
}

export function shiftRightUnsigned(a: number, count: number): number {
  return Math.floor(a / scale(count));
}

export function shiftRight(a: number, count: number): number | Failure {
  return count < 0 ? failure(a, "bshr", count, negativeShift) : shiftRightUnsigned(a, count);
}

/** A negative number has no top bit to shift zeros in from. */
export function shiftRightLogical(a: number, count: number): number | Failure {
  if (count < 0) return failure(a, "bshru", count, negativeShift);
  return a < 0 && count > 0 ? failure(a, "bshru", count, outOfRange) : shiftRightUnsigned(a, count);
}

export function logicalAnd(a: number, b: number): number {
  return a !== 0 && b !== 0 ? 1 : 0;
}

export function logicalOr(a: number, b: number): number {
  return a !== 0 || b !== 0 ? 1 : 0;
}

export function logicalXor(a: number, b: number): number {
  return (a !== 0) !== (b !== 0) ? 1 : 0;
}

export function logicalNot(a: number): number {
  return a === 0 ? 1 : 0;
}
