import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { jsonGetStr } from "../../stdlib/functors/json.ts";
import { readAction } from "./action.ts";
import { parsedJson } from "./json.ts";

const textOf = (args) => readAction({ tool: "t", args }, 1000).call.args;

test("the arguments that rules are spared parsing are what parsing gives", () => {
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
      const text = textOf(asText ? JSON.stringify(args) : args);
      expect(text).toBe(JSON.stringify(args));
      const parse = vi.spyOn(JSON, "parse");
      const parsed = parsedJson(text);
      if (parse.mock.calls.length === 0) spared++;
      parse.mockRestore();
      expect(Object.entries(parsed)).toEqual(Object.entries(JSON.parse(text)));
    }),
    { seed: 7, numRuns: 1000 },
  );
  expect(spared).toBeGreaterThan(600);
});

test("a caller that changes its arguments afterwards changes nothing that a rule reads", () => {
  const args = { to: "ana" };
  const text = textOf(args);
  args.to = "mallory";
  expect(jsonGetStr(text, "to")).toBe("ana");
});
