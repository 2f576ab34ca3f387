import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Failure } from "../../runtime/evaluator/failure.ts";
import { builtinFunctors, operatorFor } from "../catalogue.ts";
import { implementationOf } from "../implementations.ts";
import { compareSymbols, mean, sumFloats, sumNumbers } from "./operators.ts";

const most = Number.MAX_SAFE_INTEGER;
const fails = expect.any(Failure);
const seeded = { seed: 3, numRuns: 300 };

function apply(name, type, ...args) {
  const types = name === "substr" ? ["symbol", "number", "number"] : args.map(() => type);
  return implementationOf(operatorFor(name, types))(...args);
}

test.each([
  ["+", "number", [most, 1], fails],
  ["-", "unsigned", [1, 2], fails],
  ["-", "number", [0], 0],
  ["*", "number", [-3, 0], 0],
  ["/", "number", [-7, 2], -3],
  ["/", "float", [1, 0], fails],
  ["/", "float", [7, 2], 3.5],
  ["%", "number", [-7, 2], -1],
  ["%", "number", [7, -2], 1],
  ["^", "number", [3, 33], 5559060566555523],
  ["^", "number", [2, most], fails],
  ["^", "number", [-1, most], -1],
  ["^", "number", [2, -1], 0],
  ["^", "number", [0, -1], fails],
  ["^", "float", [-8, 0.5], fails],
  ["bshl", "number", [1, most], fails],
  ["bshl", "number", [0, most], 0],
  ["bshr", "number", [-5, most], -1],
  ["bshru", "number", [-5, 1], fails],
  ["bnot", "number", [5], -6],
  ["lxor", "number", [2, 3], 0],
  ["land", "number", [2, 4], 1],
  ["lor", "number", [0, -4], 1],
  ["lnot", "number", [7], 0],
  ["min", "number", [3, -1, 2], -1],
  ["max", "symbol", ["\uffff", "😀", "a"], "😀"],
  ["cat", "symbol", ["a", "b", "c"], "abc"],
  ["strlen", "symbol", ["a😀\ud800"], 3],
  ["substr", "symbol", ["a😀bc", 1, 2], "😀b"],
  ["substr", "symbol", ["abc", 1, -1], "bc"],
  ["substr", "symbol", ["abc", 1, most], "bc"],
  ["substr", "symbol", ["abc", 4, 1], ""],
  ["substr", "symbol", ["abc", -1, 2], ""],
  ["to_number", "symbol", ["-0x1F"], -31],
  ["to_number", "symbol", ["+0b11"], 3],
  ["to_number", "symbol", ["010"], 10],
  ...["", " 1", "1\n", "1.5", "1e3", "0o7", "0x", "9007199254740992"].map((text) => [
    "to_number",
    "symbol",
    [text],
    fails,
  ]),
  ["to_number", "float", [-2.9], -2],
  ["to_unsigned", "float", [-0.5], 0],
  ["to_unsigned", "symbol", ["-1"], fails],
  ["to_float", "symbol", ["-1.5e2"], -150],
  ["to_float", "symbol", ["Infinity"], fails],
  ["to_string", "float", [1e21], "1e+21"],
  ["contains", "symbol", ["b", "abc"], 1],
  ["match", "symbol", ["b", "abc"], 0],
  ["match", "symbol", ["a|ab", "ab"], 1],
  ["match", "symbol", ["a.b", "a\nb"], 0],
  ["match", "symbol", ["(?s)a.b", "a\nb"], 1],
  ["match", "symbol", [".", "😀"], 1],
  ["match", "symbol", ["(a+)+", `${"a".repeat(5000)}b`], 0],
  ["match", "symbol", ["(?=a)", "a"], fails],
])("%s on %s, case %#", (name, type, args, expected) => {
  expect(apply(name, type, ...args)).toEqual(expected);
});

test.each([
  [
    [1, 4],
    [1, 2, 3],
  ],
  [
    [3, 1],
    [3, 2],
  ],
  [
    [1, 6, 2],
    [1, 3, 5],
  ],
  [[1, 6, -1], []],
  [[1, 6, 0], [1]],
  [[1, 1, 0], []],
])("range%j", (args, expected) => {
  expect([...apply("range", "number", ...args)]).toEqual(expected);
});

test("a range is lazy, and one of floats that could not advance fails", () => {
  const [first] = apply("range", "number", 5, most);
  expect(first).toBe(5);
  expect(apply("range", "float", 1e300, 2e300)).toEqual(fails);
});

test("a failure names the operation and a short, printable value", () => {
  expect(apply("/", "number", 4, 0).message).toBe("`4 / 0` divides by zero");
  expect(apply("to_number", "symbol", `\u202e${"x".repeat(999)}`).message).toMatch(
    /^`to_number\("\\u202ex{39}"…\)`/,
  );
});

test.each(
  Object.entries({
    "+": (a, b) => a + b,
    "-": (a, b) => a - b,
    "*": (a, b) => a * b,
    "/": (a, b) => (b === 0n ? undefined : a / b),
    "%": (a, b) => (b === 0n ? undefined : a % b),
    band: (a, b) => a & b,
    bor: (a, b) => a | b,
    bxor: (a, b) => a ^ b,
    bshl: (a, b) => (b < 0n ? undefined : a << (b > 99n ? 99n : b)),
    bshr: (a, b) => (b < 0n ? undefined : a >> b),
  }),
)("%s agrees with unbounded integers", (name, reference) => {
  const integer = fc.oneof(fc.maxSafeInteger(), fc.integer({ min: -3, max: 60 }));
  const agrees = fc.property(integer, integer, (a, b) => {
    const expected = Number(reference(BigInt(a), BigInt(b)));
    expect(apply(name, "number", a, b)).toEqual(Number.isSafeInteger(expected) ? expected : fails);
  });
  fc.assert(agrees, seeded);
});

describe("the catalogue", () => {
  const edges = {
    number: [0, 1, -1, 2, most, -most, 1 - most],
    unsigned: [0, 1, 2, 64, most],
    float: [0, 0.5, -1, 5e-324, Number.MAX_VALUE, -Number.MAX_VALUE],
    symbol: ["", "7", "-0", "(", "\ud800", "[1e999]", "[0]", "a: ["],
  };
  const holds = {
    number: (value) => Number.isSafeInteger(value),
    unsigned: (value) => Number.isSafeInteger(value) && value >= 0,
    float: (value) => Number.isFinite(value),
    symbol: (value) => typeof value === "string",
  };
  const atEachType = (names, count) =>
    names
      .split(" ")
      .flatMap((name) =>
        Object.keys(edges).flatMap((type) => operatorFor(name, Array(count).fill(type)) ?? []),
      );
  const operations = [
    ...atEachType("- bnot lnot strlen to_string to_number to_unsigned to_float", 1),
    ...atEachType("+ - * / % ^ band bor bxor bshl bshr bshru land lor lxor min max cat contains match", 2),
    operatorFor("substr", ["symbol", "number", "number"]),
    ...builtinFunctors.values(),
  ];

  test.each(operations)(
    "$name on $parameters gives its type, and fails exactly if it says so",
    (operation) => {
      const calls = operation.parameters.reduce(
        (lists, type) => lists.flatMap((list) => edges[type].map((value) => [...list, value])),
        [[]],
      );
      const results = calls.map((args) => implementationOf(operation)(...args));
      const values = results.filter((result) => !(result instanceof Failure));
      const each = operation.many ? values.flat() : values;
      expect(each.filter((value) => !holds[operation.result](value) || Object.is(value, -0))).toEqual([]);
      expect(values.length < results.length).toBe(operation.fallible);
    },
  );

  test("has no operator at the wrong types", () => {
    expect(operatorFor("+", ["number", "float"])).toBeUndefined();
    expect(operatorFor("band", ["float", "float"])).toBeUndefined();
    expect(operatorFor("constructor", ["symbol"])).toBeUndefined();
  });
});

test("symbols order by code point", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "\ud83d", "\ude00", "\uffff"), maxLength: 4 });
  const key = (symbol) =>
    [...symbol].map((point) => point.codePointAt(0).toString(16).padStart(6, "0")).join("");
  const agrees = fc.property(text, text, (a, b) => {
    expect(Math.sign(compareSymbols(a, b))).toBe(Number(key(a) > key(b)) - Number(key(a) < key(b)));
  });
  fc.assert(agrees, seeded);
});

test("folds fail only if the total is out of range", () => {
  expect(sumNumbers([most, 2, -most])).toBe(2);
  expect(sumNumbers([most, 1])).toEqual(fails);
  expect(sumFloats([-1e308, -1e308, 1e308])).toBe(-1e308);
  expect(sumFloats([1e308, 1e308])).toEqual(fails);
  expect(sumFloats([])).toBe(0);
  expect(mean([1e308, 1e308])).toBe(1e308);
  expect(mean([1, 2])).toBe(1.5);
});

test("a sum of floats does not depend on their order", () => {
  const floats = fc.array(fc.double({ min: -1e18, max: 1e18, noNaN: true }));
  fc.assert(
    fc.property(floats, (values) => sumFloats(values) === sumFloats(values.toReversed())),
    seeded,
  );
});
