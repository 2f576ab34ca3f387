import { expect, test } from "vitest";
import { hoursBetween } from "./time.ts";

test.each([
  ["2000-02-29 05:59:59.999999", 5],
  ["2000-02-29T00:00:00+0130", 1],
  ["2000-02-28T20:00:00-04:00", 0],
  ["2000-02-28T00:00:00Z", 24],
  ...["1900-02-29T00:00:00", "2000-04-31T00:00:00", "2000-13-01T00:00:00", "2000-01-00T00:00:00"].map(
    (text) => [text, -1],
  ),
  ...[
    "24:00:00",
    "00:60:00",
    "00:00:60",
    "00:00",
    "00:00:00.",
    "00:00:00z",
    "00:00:00+01",
    "00:00:00+25:00",
    "00:00:00\n",
  ].map((time) => [`2000-03-01T${time}`, -1]),
])("%j is %d hours from the leap day of 2000", (text, hours) => {
  expect(hoursBetween(text, "2000-02-29T00:00:00")).toBe(hours);
  expect(hoursBetween("2000-02-29T00:00:00", text)).toBe(hours);
});

test("the years before 100 are not taken for the 1900s", () => {
  expect(hoursBetween("0099-12-31T23:00:00", "0100-01-01T01:00:00")).toBe(2);
});
