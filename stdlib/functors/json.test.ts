import { expect, test, vi } from "vitest";
import { Failure } from "../../runtime/evaluator/failure.ts";
import * as json from "./json.ts";

const fails = expect.any(Failure);
const shelf = JSON.stringify({ rows: [{ name: "top", "x.y": { n: [4] } }, "loose"], "": "blank", 0: "zero" });

test.each([
  ["rows[0].name", "top"],
  ["..rows..[00]..name.", "top"],
  ["rows[1]", "loose"],
  ["0", "zero"],
  ...[
    "[0]",
    "rows.1",
    "rows[-1]",
    "rows[1",
    "rows[]",
    "rows[ 1]",
    "rows[1][0]",
    "rows[2]",
    ".",
    "constructor.name",
  ].map((path) => [path, ""]),
])("the path %j gives %j", (path, expected) => {
  expect(json.jsonGetStrPath(shelf, path)).toBe(expected);
});

test("keys are literal, and only of objects", () => {
  expect(json.jsonGetStr(shelf, "")).toBe("blank");
  expect(json.jsonObjectFieldInt(shelf, "rows[0]", "x.y", "n[0]")).toBe(4);
  expect(json.jsonObjectHasKey(shelf, "rows", "0")).toBe(0);
  expect(json.jsonObjectHasKey(shelf, "rows[0]", "x.y")).toBe(1);
  expect(json.jsonGetIntPath(shelf, "rows.length")).toBe(-1);
  expect(json.jsonArrayLen(shelf, "rows[1]")).toBe(0);
  expect(json.jsonArrayGetStr(shelf, "", 0)).toBe("");
  expect(json.jsonArrayGetFieldStr(shelf, "rows", 0, "name")).toBe("top");
});

test.each([
  ["-0.5", 0],
  ["\r\n\t-3.9", -3],
  ["1e999", 2 ** 53 - 1],
  ["-1e999", 1 - 2 ** 53],
  ["\ufeff1", -1],
  ["null", -1],
])("%j is the integer %d", (text, expected) => expect(json.jsonGetIntPath(text, "")).toBe(expected));

test.each([
  ["19.99", 2, 1999],
  ["-1.1", 2, -110],
  ["1.10", 1, 11],
  ["1e-7", 7, 1],
  ["12e2", 0, 1200],
  ["-0", 999, 0],
  ["1.005", 2, fails],
  ["1e15", 2, fails],
  ["1", 2 ** 53 - 1, fails],
  ['"5"', 2, fails],
  ["{", 2, fails],
])("%s at %d places", (text, places, expected) => {
  expect(json.jsonGetDecimal(text, "", places)).toEqual(expected);
});

test("a float that is quoted or absent fails, and says which", () => {
  expect(json.jsonGetFloat('{"a":2.5}', "a")).toBe(2.5);
  expect(json.jsonGetFloat('{"a":"2.5"}', "a").message).toBe(
    '`@json_get_float` found the text "2.5", not a number, at "a"',
  );
  expect(json.jsonGetFloat("{}", "a").message).toBe('`@json_get_float` found no number at "a"');
});

test("deep nesting does not overflow the stack", () => {
  const depth = 100_000;
  expect(json.jsonGetIntPath(`${"[".repeat(depth)}7${"]".repeat(depth)}`, "[0]".repeat(depth))).toBe(7);
});

test("a text is parsed once, and prose not at all", () => {
  const parse = vi.spyOn(JSON, "parse");
  const texts = Array.from({ length: 50 }, (_, n) => JSON.stringify({ n, padding: "x".repeat(300) }));
  for (const key of ["n", "padding"]) for (const text of [...texts, "Done."]) json.jsonHasField(text, key);
  expect(parse).toHaveBeenCalledTimes(50);
  parse.mockRestore();
});
