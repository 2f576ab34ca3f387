import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { jsonGetStr } from "../../stdlib/functors/json.ts";
import { readAction } from "./action.ts";
import { isObjectText, parsedJson } from "./json.ts";

const textOf = (args) => readAction({ tool: "t", args }, 1000).call.args;

test("arguments are parsed at most once, and rules get what parsing gives", () => {
  const key = fc.constantFrom("a", "b", "1", "", "__proto__", "toJSON");
  const value = fc.constantFrom(
    "x",
    '"\ud800',
    0,
    -0,
    0.1,
    1e21,
    true,
    null,
    undefined,
    [],
    new Date(0),
    () => ({}),
  );
  let spared = 0;
  fc.assert(
    fc.property(fc.array(fc.tuple(key, value), { maxLength: 3 }), fc.boolean(), (entries, asText) => {
      const args = Object.fromEntries(entries);
      const parse = vi.spyOn(JSON, "parse");
      const text = textOf(asText ? JSON.stringify(args) : args);
      const parsed = parsedJson(text);
      const parses = parse.mock.calls.length;
      parse.mockRestore();
      expect(text).toBe(JSON.stringify(args));
      expect(parses).toBeLessThanOrEqual(1);
      if (parses === 0) spared++;
      expect(Object.entries(parsed)).toEqual(Object.entries(JSON.parse(text)));
    }),
    { seed: 7, numRuns: 1000 },
  );
  expect(spared).toBeGreaterThan(200);
});

test("a caller that changes its arguments afterwards changes nothing that a rule reads", () => {
  const args = { to: "ana" };
  const text = textOf(args);
  args.to = "mallory";
  expect(jsonGetStr(text, "to")).toBe("ana");
});

function parsesToObject(text) {
  try {
    return Object.getPrototypeOf(JSON.parse(text) ?? 0) === Object.prototype;
  } catch {
    return false;
  }
}

test("a text counts as an object exactly if it parses to one, also one edit away from a simple object", () => {
  const members = fc.dictionary(fc.string(), fc.oneof(fc.string(), fc.nat(), fc.boolean()), { maxKeys: 3 });
  const inserted = fc.constantFrom("", ...'{}[]",:\\ 0-.\n\t\u0000é');
  fc.assert(
    fc.property(members, fc.nat(), fc.nat(1), inserted, (object, place, removed, character) => {
      const text = JSON.stringify(object);
      const at = place % (text.length + 1);
      const edited = text.slice(0, at) + character + text.slice(at + removed);
      expect(isObjectText(edited), edited).toBe(parsesToObject(edited));
    }),
    { seed: 1, numRuns: 5000 },
  );
});
