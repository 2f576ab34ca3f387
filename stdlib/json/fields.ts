// Follows the steps of a field, as in `args.items[0].price`, through JSON text.
import { Failure } from "../../runtime/evaluator/failure.ts";
import { parsedJson } from "../../runtime/input/json.ts";
import { TextCache } from "../text/cache.ts";
import { quote } from "../text/quote.ts";
import { member, root } from "./lookup.ts";

/** A key, or a place in a list. */
export type Step = string | number;

/** Stands for a value that was to be read from text that is not JSON. */
export const notJson: unique symbol = Symbol("not JSON");

type Parse = (json: string) => unknown;

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d+(\.\d+)?([eE][+-]?\d+)?/g;

/** A double would round a long integer, and two different IDs would join. As text it keeps its digits. */
function withLongIntegersQuoted(json: string): string {
  return json.replace(stringOrNumber, (token, fraction, exponent) =>
    token[0] === '"' || fraction || exponent || Number.isSafeInteger(Number(token)) ? token : `"${token}"`,
  );
}

const exactDocuments = new TextCache(
  (json) => (root(json) === undefined ? undefined : parsedJson(withLongIntegersQuoted(json))),
  { entries: 64, characters: 4_000_000 },
);

/** Like `root`, with every digit of a long integer kept. It costs a second parse. */
export function exactRoot(json: string): unknown {
  return exactDocuments.get(json);
}

/** Whether writing a parsed value out again may have changed a long integer in it. */
export function mayBeRounded(written: string): boolean {
  return /\d{16}|\de\+/.test(written);
}

/** A value that is no array is its own only element, and an absent one has none. */
export function elementsOf(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}

/** A string is a symbol too, so a key reads the JSON that it holds: a tool call's `arguments`, say. */
export function stepInto(value: unknown, step: Step, parse: Parse): unknown {
  if (value === notJson) return notJson;
  if (typeof step === "number") return elementsOf(value)[step];
  return member(typeof value === "string" ? documentIn(value, parse) : value, step) ?? missOf(value, parse);
}

function missOf(owner: unknown, parse: Parse): unknown {
  return typeof owner === "string" && parse(owner) === undefined ? notJson : undefined;
}

export function documentIn(json: string, parse: Parse): unknown {
  const document = parse(json);
  return document === undefined ? notJson : document;
}

/** The value, `notJson`, or `undefined` if it is absent or `null`. */
export function valueAt(json: string, steps: readonly Step[], parse: Parse = root): unknown {
  let value = documentIn(json, parse);
  for (const step of steps) value = stepInto(value, step, parse);
  return value ?? undefined;
}

/** A string's text, and the JSON text of anything else. */
export function textOf(value: unknown): string | Failure {
  if (typeof value === "string") return value;
  if (typeof value === "number" && !Number.isFinite(value)) return new Failure("a number is out of range");
  try {
    return JSON.stringify(value);
  } catch {
    return new Failure("the JSON is nested too deeply");
  }
}

/** The steps as a policy writes them. A key may come from a stranger, so any but a plain word is quoted. */
export function spell(steps: readonly Step[]): string {
  const parts = steps.map((step) => {
    if (typeof step === "number") return `[${step}]`;
    return /^[A-Za-z_]\w{0,63}$/.test(step) ? `.${step}` : `[${quote(step)}]`;
  });
  return parts.join("").replace(/^\./, "");
}
