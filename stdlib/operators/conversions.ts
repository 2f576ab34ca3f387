import { Failure } from "../../runtime/evaluator/failure.ts";
import { quote } from "../text/quote.ts";
import { belowZero, outOfRange } from "./failures.ts";

const integerText = /^[+-]?(?:\d+|0x[\da-fA-F]+|0b[01]+)$/;
const floatText = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;

function refusal(name: string, argument: string | number, problem: string): Failure {
  return new Failure(`\`${name}(${typeof argument === "string" ? quote(argument) : argument})\` ${problem}`);
}

/** NaN for any other text. */
function readInteger(text: string): number {
  if (!integerText.test(text)) return Number.NaN;
  // `Number` takes no sign before `0x` or `0b`.
  const magnitude = Number(text.replace(/^[+-]/, ""));
  return text.startsWith("-") ? -magnitude : magnitude;
}

function toInteger(name: "to_number" | "to_unsigned", argument: string | number): number | Failure {
  const value = typeof argument === "string" ? readInteger(argument) : Math.trunc(argument);
  if (Number.isNaN(value)) return refusal(name, argument, "was given text that is not a whole number");
  if (name === "to_unsigned" && value < 0) return refusal(name, argument, belowZero);
  return Number.isSafeInteger(value) ? value + 0 : refusal(name, argument, outOfRange);
}

/** A conversion that changes only the type. */
export function sameNumber(value: number): number {
  return value;
}

export function toSymbol(value: string | number): string {
  return String(value);
}

export function floatToNumber(value: number): number | Failure {
  return toInteger("to_number", value);
}

export function symbolToNumber(text: string): number | Failure {
  return toInteger("to_number", text);
}

export function numberToUnsigned(value: number): number | Failure {
  return toInteger("to_unsigned", value);
}

export function symbolToUnsigned(text: string): number | Failure {
  return toInteger("to_unsigned", text);
}

export function symbolToFloat(text: string): number | Failure {
  const value = floatText.test(text) ? Number(text) : readInteger(text);
  if (Number.isNaN(value)) return refusal("to_float", text, "was given text that is not a number");
  return Number.isFinite(value) ? value + 0 : refusal("to_float", text, outOfRange);
}
