// A miss (bad JSON, no such value, or another type) gives "" for a symbol, -1 for a number, otherwise 0.
import { Failure } from "../../runtime/evaluator/failure.ts";
import { element, follow, member, root } from "../json/lookup.ts";
import { quote } from "../text/quote.ts";

function asSymbol(value: unknown): string {
  return typeof value === "string" ? value : "";
}

function asInteger(value: unknown): number {
  if (typeof value !== "number") return -1;
  return Math.max(Number.MIN_SAFE_INTEGER, Math.min(Number.MAX_SAFE_INTEGER, Math.trunc(value))) + 0;
}

function found(functor: string, what: string, path: string): Failure {
  return new Failure(`\`@${functor}\` found ${what} at ${quote(path)}`);
}

function numberAt(functor: string, json: string, path: string): number | Failure {
  const value = follow(root(json), path);
  if (typeof value === "string") return found(functor, `the text ${quote(value)}, not a number,`, path);
  if (typeof value !== "number") return found(functor, "no number", path);
  return Number.isFinite(value) ? value + 0 : found(functor, "a number out of range", path);
}

export function jsonGetStr(json: string, key: string): string {
  return asSymbol(member(root(json), key));
}

export function jsonGetInt(json: string, key: string): number {
  return asInteger(member(root(json), key));
}

export function jsonHasField(json: string, key: string): number {
  return member(root(json), key) === undefined ? 0 : 1;
}

export function jsonGetStrPath(json: string, path: string): string {
  return asSymbol(follow(root(json), path));
}

export function jsonGetIntPath(json: string, path: string): number {
  return asInteger(follow(root(json), path));
}

export function jsonArrayLen(json: string, path: string): number {
  const value = follow(root(json), path);
  return Array.isArray(value) ? value.length : 0;
}

export function jsonArrayGetStr(json: string, path: string, index: number): string {
  return asSymbol(element(follow(root(json), path), index));
}

export function jsonArrayGetFieldStr(json: string, path: string, index: number, key: string): string {
  return asSymbol(member(element(follow(root(json), path), index), key));
}

export function jsonObjectHasKey(json: string, path: string, key: string): number {
  return member(follow(root(json), path), key) === undefined ? 0 : 1;
}

export function jsonObjectFieldInt(json: string, path: string, key: string, subpath: string): number {
  return asInteger(follow(member(follow(root(json), path), key), subpath));
}

/** Fails on a miss. */
export function jsonGetFloat(json: string, path: string): number | Failure {
  return numberAt("json_get_float", json, path);
}

/** The number times 10^`places`. Fails on a miss, and unless that is a whole number in range. */
export function jsonGetDecimal(json: string, path: string, places: number): number | Failure {
  const functor = "json_get_decimal";
  const value = numberAt(functor, json, path);
  if (typeof value !== "number" || value === 0) return value;
  // Moves the point in the number's digits, since 19.99 * 100 is 1998.9999999999998.
  const [mantissa = "", exponent] = value.toExponential().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  const zeros = Number(exponent) + places - fraction.length;
  if (zeros < 0) return found(functor, `${value}, with more than ${places} decimal places,`, path);
  const scaled = Number(`${whole}${fraction}e${zeros}`);
  if (Number.isSafeInteger(scaled)) return scaled;
  return found(functor, `${value}, out of range with ${places} decimal places,`, path);
}
