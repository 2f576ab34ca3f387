// Few names and values, so that generated rules and sessions often meet.
import type { Value } from "../../runtime/evaluator/value.ts";

export const tools = ["read", "write", "send"];

/** Most are numbers, so that `to_number` fails now and then. */
export const words = ["0", "1", "2", "1", "a"];

/** Finer than types, so that a message ID is joined with message IDs. */
export type Sort =
  "id" | "word" | "tool" | "json" | "number" | "float" | "index" | "action" | "message" | "pair" | "shape";

export const typeNames: Readonly<Record<Sort, string>> = {
  id: "symbol",
  word: "symbol",
  tool: "symbol",
  json: "symbol",
  number: "number",
  float: "float",
  index: "unsigned",
  action: "Action",
  message: "Message",
  pair: "Pair",
  shape: "Shape",
};

export interface Signature {
  readonly name: string;
  readonly sorts: readonly Sort[];
}

export const typeDeclarations = [
  ".type Pair = [name: symbol, size: number]",
  ".type Shape = Dot {} | Line {length: number} | Box {label: symbol, inside: Pair}",
];

export const functorDeclarations = [
  ".functor weigh(word: symbol): number",
  ".functor halve(n: number): number",
  ".functor pack(word: symbol, n: number): Pair",
];

/** `weigh` throws for one word, and `halve` returns a fraction, which is no `number`, for an odd one. */
export const functors = {
  weigh(word: string): number {
    if (word === "2") throw new Error("too heavy");
    return word.length;
  },
  halve: (n: number): number => n / 2,
  pack: (word: string, n: number): Value => (n === 0 ? null : [word, n]),
};
