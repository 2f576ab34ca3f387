// What `args.amount` and `has(args.force)` compile to. Each takes JSON text and the steps to a field.
import { Failure } from "../../runtime/evaluator/failure.ts";
import {
  elementsOf,
  exactRoot,
  mayBeRounded,
  notJson,
  type Step,
  spell,
  textOf,
  valueAt,
} from "../json/fields.ts";
import { decimalIn, shifted } from "../text/decimal.ts";
import { quote } from "../text/quote.ts";
import { shown } from "../text/shown.ts";

export { shown };

function fault(steps: readonly Step[], complaint: string): Failure {
  return new Failure(`${steps.length > 0 ? `the field \`${spell(steps)}\`` : "a value"} ${complaint}`);
}

function miss(value: unknown, steps: readonly Step[]): Failure | undefined {
  if (value === notJson) return fault(steps, "is read from text that is not JSON");
  return value === undefined ? fault(steps, "is missing") : undefined;
}

function described(value: unknown): string {
  if (typeof value === "string") return `the text ${quote(value)}`;
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "an object";
  return String(value);
}

function asFloat(value: unknown, steps: readonly Step[]): number | Failure {
  const number = typeof value === "string" ? decimalIn(value) : value;
  if (Number.isFinite(number)) return (number as number) + 0;
  const advice =
    typeof value === "string" && /^\d{4}-\d\d-\d\d/.test(value) ? "; compare dates with `@time`" : "";
  return miss(value, steps) ?? fault(steps, `is ${described(value)}, where a number is needed${advice}`);
}

function asWhole(json: string, steps: readonly Step[], least: number): number | Failure {
  const number = asFloat(valueAt(json, steps), steps);
  if (typeof number !== "number" || (Number.isSafeInteger(number) && number >= least)) return number;
  return fault(
    steps,
    `is ${number}, ${Number.isInteger(number) ? "which is out of range" : "where a whole number is needed"}`,
  );
}

export function fieldText(json: string, ...steps: Step[]): string | Failure {
  const value = valueAt(json, steps);
  if (typeof value === "string") return value;
  let text = miss(value, steps) ?? textOf(value);
  if (typeof text === "string" && mayBeRounded(text)) text = textOf(valueAt(json, steps, exactRoot));
  return text;
}

export function fieldFloat(json: string, ...steps: Step[]): number | Failure {
  return asFloat(valueAt(json, steps), steps);
}

export function fieldNumber(json: string, ...steps: Step[]): number | Failure {
  return asWhole(json, steps, Number.MIN_SAFE_INTEGER);
}

export function fieldUnsigned(json: string, ...steps: Step[]): number | Failure {
  return asWhole(json, steps, 0);
}

export function fieldPresent(json: string, ...steps: Step[]): number {
  const value = valueAt(json, steps);
  return value === undefined || value === notJson ? 0 : 1;
}

/** How many elements `[_]` ranges over. */
export function fieldLength(json: string, ...steps: Step[]): number | Failure {
  const value = valueAt(json, steps);
  return value === notJson ? (miss(value, steps) as Failure) : elementsOf(value).length;
}

/** The same under `has`, which never fails. */
export function fieldLengthOrZero(json: string, ...steps: Step[]): number {
  const length = fieldLength(json, ...steps);
  return typeof length === "number" ? length : 0;
}

/** For `{args.amount}` in a message, which must not change the verdict that it explains. */
export function fieldShown(json: string, ...steps: Step[]): string {
  const text = fieldText(json, ...steps);
  return typeof text === "string" ? shown(text) : "(missing)";
}

/** Reads a symbol as a field that holds this text would be read. */
export function textFloat(text: string): number | Failure {
  return asFloat(text, []);
}

/** Halves round away from zero. */
export function decimal(value: number, places: number): number | Failure {
  const whole = Math.sign(value) * Math.round(Math.abs(shifted(value, places))) + 0;
  return Number.isSafeInteger(whole)
    ? whole
    : new Failure(`\`@decimal(${value}, ${places})\` is out of range`);
}

/** For `@requires`. */
export function factMissing(name: string): Failure {
  return new Failure(`the action came without the fact \`${name}\``);
}
