// Values at a path that is itself data, as the library's modules are configured with.
import { Failure } from "../../runtime/evaluator/failure.ts";
import {
  documentIn,
  elementsOf,
  exactRoot,
  mayBeRounded,
  notJson,
  stepInto,
  textOf,
} from "../json/fields.ts";
import { follow, parsePath, root } from "../json/lookup.ts";
import { shifted } from "../text/decimal.ts";
import { quote } from "../text/quote.ts";
import { decimal, fieldFloat, fieldText } from "./fields.ts";

function notPath(path: string): Failure {
  return new Failure(`${quote(path)} is not a path`);
}

function parserFor(json: string): typeof root {
  return mayBeRounded(json) ? exactRoot : root;
}

/** Every value at `path`, where a list stands for its elements. Absent and `null` ones are left out. */
export function eachValue(json: string, path: string): string[] | Failure {
  const steps = parsePath(path.replaceAll("[_]", ""));
  if (steps === null) return notPath(path);
  const parse = parserFor(json);
  let values = [documentIn(json, parse)];
  for (const step of steps) {
    const owners = typeof step === "string" ? values.flatMap(elementsOf) : values;
    values = owners.map((owner) => stepInto(owner, step, parse));
  }
  if (values.includes(notJson)) return new Failure(`${quote(path)} is read from text that is not JSON`);
  const texts = values.flatMap(elementsOf).flatMap((value) => (value === null ? [] : [textOf(value)]));
  return texts.find((text) => text instanceof Failure) ?? (texts as string[]);
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** One text for all ways of writing a JSON value. Text that cannot be read stays as it is. */
export function jsonCanonical(json: string): string {
  try {
    return JSON.stringify(parserFor(json)(json), withSortedKeys) ?? json;
  } catch {
    return json;
  }
}

/** The number at `path`, as a field reads it, times 10^`places`. Fails unless that is whole, but for rounding noise. */
export function amountAt(json: string, path: string, places: number): number | Failure {
  const steps = parsePath(path);
  const amount = steps ? fieldFloat(json, ...steps) : notPath(path);
  if (amount instanceof Failure) return amount;
  const whole = decimal(amount, places);
  if (whole instanceof Failure || Math.abs(shifted(amount, places) - whole) <= Math.abs(whole) * 1e-15)
    return whole;
  return new Failure(`${quote(path)} is ${amount}, which has more than ${places} decimal places`);
}

/** The text of the string, number or boolean at `path`, as a field reads it. Anything else gives `""`. */
export function scalarAt(json: string, path: string): string {
  const steps = parsePath(path);
  const text = steps && typeof follow(root(json), path) !== "object" && fieldText(json, ...steps);
  return typeof text === "string" ? text : "";
}
