import fc from "fast-check";
import { expect, test } from "vitest";
import { Failure } from "./failure.ts";
import { Meter } from "./meter.ts";
import { RowSet } from "./row-set.ts";

const newSet = (limits = {}, ofInterface1 = false) =>
  new RowSet(new Meter({ work: 1e9, milliseconds: 1e9, bytes: 1e9, ...limits }, ofInterface1));
const doubt = new Failure("unknown");
const orUnknown = (values) => fc.oneof({ arbitrary: values, weight: 9 }, fc.constant(doubt));
const text = orUnknown(fc.constantFrom("", "a", "b", "1:a", "1;", "?"));
const number = orUnknown(fc.integer({ min: 0, max: 3 }));
const record = orUnknown(fc.option(fc.tuple(text, number)));

test("holds each row once, in order, and as certain if it ever was", () => {
  const rows = fc
    .array(fc.constantFrom(text, number, record), { minLength: 1, maxLength: 3 })
    .chain((columns) =>
      fc.array(fc.tuple(...columns, fc.constantFrom(undefined, doubt)), { minLength: 20, maxLength: 150 }),
    );
  fc.assert(
    fc.property(rows, (added) => {
      const set = newSet();
      const expected = new Map();
      for (const row of added) {
        const key = JSON.stringify(row.slice(0, -1));
        const isNews = !expected.has(key) || (expected.get(key).at(-1) === doubt && row.at(-1) === undefined);
        if (isNews) expected.set(key, row);
        expect(set.add([...row])).toBe(isNews);
      }
      expect(set.rows).toEqual([...expected.values()]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

const long = "x".repeat(8_000);

test.each([
  ["after a text of its own", (n) => [`m${n}`, long]],
  ["after a shared text", (n) => ["m", n, long]],
  ["inside a record", (n) => [`m${n}`, [long]]],
])("a long text %s is charged only if the rule made it, or cannot say", (_, rowOf) => {
  const fill = (set, made) => () => {
    for (let n = 0; n < 100; n++) set.add(rowOf(n), made);
  };
  const limits = { work: 50_000, bytes: 100_000 };
  expect(fill(newSet(limits))).not.toThrow();
  expect(fill(newSet(limits), long.length)).toThrow("memory limit");
  expect(fill(newSet(limits, true))).toThrow("work limit");
});

test("tells apart long texts that differ anywhere, and no others", () => {
  const page = (place) => `${"x".repeat(place)}y${"x".repeat(40_000 - place)}`;
  const places = Array.from({ length: 40 }, (_, n) => 1_000 * n);
  const set = newSet();
  expect([...places, ...places].filter((place) => set.add([page(place)]))).toEqual(places);
});
