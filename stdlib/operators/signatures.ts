import type { Operation, PrimitiveType } from "../operation.ts";

type Implementation = readonly [exportName: string, fallible: boolean];
type ByType = Partial<Record<PrimitiveType, Implementation>>;

interface Overloads {
  readonly arity: readonly [least: number, most: number];
  /** By the type that all the arguments share. */
  readonly byType: ByType;
  /** The arguments' type if absent. */
  readonly result?: PrimitiveType;
}

const total = (exportName: string): Implementation => [exportName, false];
const partial = (exportName: string): Implementation => [exportName, true];
const integers = (both: Implementation): ByType => ({ number: both, unsigned: both });
const numerics = (all: Implementation): ByType => ({ ...integers(all), float: all });
const unary = (byType: ByType, result?: PrimitiveType): Overloads => ({ arity: [1, 1], byType, result });
const binary = (byType: ByType, result?: PrimitiveType): Overloads => ({ arity: [2, 2], byType, result });
const variadic = (byType: ByType): Overloads => ({ arity: [1, Number.POSITIVE_INFINITY], byType });

const operators: readonly (readonly [name: string, overloads: Overloads])[] = [
  ["+", binary({ ...integers(partial("add")), float: partial("addFloats") })],
  [
    "-",
    binary({
      number: partial("subtract"),
      unsigned: partial("subtractUnsigned"),
      float: partial("subtractFloats"),
    }),
  ],
  ["-", unary({ ...numerics(total("negate")), unsigned: partial("negateUnsigned") })],
  ["*", binary({ ...integers(partial("multiply")), float: partial("multiplyFloats") })],
  ["/", binary({ ...integers(partial("divide")), float: partial("divideFloats") })],
  ["%", binary(numerics(partial("remainder")))],
  ["^", binary({ ...integers(partial("power")), float: partial("powerFloats") })],
  ["band", binary({ number: partial("bitAnd"), unsigned: total("bitAndUnsigned") })],
  ["bor", binary(integers(total("bitOr")))],
  ["bxor", binary({ number: partial("bitXor"), unsigned: total("bitXorUnsigned") })],
  ["bnot", unary({ number: partial("bitNot"), unsigned: partial("bitNotUnsigned") })],
  ["bshl", binary(integers(partial("shiftLeft")))],
  ["bshr", binary({ number: partial("shiftRight"), unsigned: total("shiftRightUnsigned") })],
  ["bshru", binary({ number: partial("shiftRightLogical"), unsigned: total("shiftRightUnsigned") })],
  ["land", binary(integers(total("logicalAnd")))],
  ["lor", binary(integers(total("logicalOr")))],
  ["lxor", binary(integers(total("logicalXor")))],
  ["lnot", unary(integers(total("logicalNot")))],
  ["min", variadic({ ...numerics(total("minNumber")), symbol: total("minSymbol") })],
  ["max", variadic({ ...numerics(total("maxNumber")), symbol: total("maxSymbol") })],
  ["cat", variadic({ symbol: total("cat") })],
  ["strlen", unary({ symbol: total("strlen") }, "number")],
  ["contains", binary({ symbol: total("contains") }, "number")],
  ["match", binary({ symbol: partial("match") }, "number")],
  ["range", { arity: [2, 3], byType: { ...integers(total("range")), float: partial("rangeFloats") } }],
  ["to_string", unary({ ...numerics(total("toSymbol")), symbol: total("toSymbol") }, "symbol")],
  [
    "to_number",
    unary(
      {
        ...integers(total("sameNumber")),
        float: partial("floatToNumber"),
        symbol: partial("symbolToNumber"),
      },
      "number",
    ),
  ],
  [
    "to_unsigned",
    unary(
      {
        ...numerics(partial("numberToUnsigned")),
        unsigned: total("sameNumber"),
        symbol: partial("symbolToUnsigned"),
      },
      "unsigned",
    ),
  ],
  ["to_float", unary({ ...numerics(total("sameNumber")), symbol: partial("symbolToFloat") }, "float")],
];

const substr: Operation = {
  name: "substr",
  family: "operators",
  exportName: "substr",
  parameters: ["symbol", "number", "number"],
  result: "symbol",
  fallible: false,
};

/**
 * The operator or intrinsic `name` at these types, if it takes them. `range` returns an iterable of its
 * `result`; `contains` and `match` give 1 or 0.
 */
export function operatorFor(name: string, argumentTypes: readonly PrimitiveType[]): Operation | undefined {
  if (name === "substr") return argumentTypes.join() === substr.parameters.join() ? substr : undefined;
  const [type] = argumentTypes;
  if (type === undefined || argumentTypes.some((other) => other !== type)) return undefined;
  const count = argumentTypes.length;
  const overloads = operators.find(
    ([known, { arity }]) => known === name && arity[0] <= count && count <= arity[1],
  )?.[1];
  const implementation = overloads?.byType[type];
  if (!overloads || !implementation) return undefined;
  const [exportName, fallible] = implementation;
  const family = name === "match" ? "match" : "operators";
  return {
    name,
    family,
    exportName,
    parameters: [...argumentTypes],
    result: overloads.result ?? type,
    fallible,
  };
}
