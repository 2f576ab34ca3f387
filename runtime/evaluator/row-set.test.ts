import fc from "fast-check";
import { expect, test } from "vitest";
import { Failure } from "./failure.ts";
import { Meter } from "./meter.ts";
import { RowSet } from "./row-set.ts";

const newSet = (work = 1e9) => new RowSet(new Meter({ work, milliseconds: 1e9 }));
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
])("a long text counts against the work limit %s", (_, rowOf) => {
  const set = newSet(50_000);
  expect(() => {
    for (let n = 0; n < 100; n++) set.add(rowOf(n));
  }).toThrow("work limit");
});
