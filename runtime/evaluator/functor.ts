// Calling a policy's own functors, which may throw or return anything.
import { Failure } from "./failure.ts";

export function describeThrown(error: unknown): string {
  if (error instanceof Error) return error.message;
  return typeof error === "string" ? error : "an exception";
}

/** Thrown in place of a call whose answer has not arrived. It learns what the answer must be like. */
export class Unanswered {
  readonly message: string;
  expected: { readonly type: string; fits(value: unknown): boolean } | undefined;

  constructor(message: string) {
    this.message = message;
  }
}

export function attempt<T>(
  name: string,
  type: string,
  fits: (value: unknown) => boolean,
  call: () => T,
): T | Failure {
  try {
    const value: unknown = call();
    if (fits(value)) return (value === 0 ? 0 : value) as T;
    // Left alone, a rejected promise would end the host's process.
    if (value instanceof Promise) value.catch(() => undefined);
    const found = value instanceof Promise ? "a promise" : typeof value === "number" ? value : typeof value;
    return new Failure(`@${name} returned ${found} instead of a value of type ${type}`);
  } catch (error) {
    if (error instanceof Unanswered) {
      error.expected ??= { type, fits };
      return new Failure(error.message);
    }
    return new Failure(`@${name} threw: ${describeThrown(error)}`);
  }
}

export function isSymbol(value: unknown): boolean {
  return typeof value === "string";
}

export function isNumber(value: unknown): boolean {
  return Number.isSafeInteger(value);
}

export function isUnsigned(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function isFloat(value: unknown): boolean {
  return Number.isFinite(value);
}

/** Whether `value` is an array with one element for each shape: a branch's name, or a test. */
export function isTuple(value: unknown, ...shapes: (string | ((field: unknown) => boolean))[]): boolean {
  return (
    Array.isArray(value) &&
    value.length === shapes.length &&
    shapes.every((shape, place) => (typeof shape === "string" ? value[place] === shape : shape(value[place])))
  );
}
