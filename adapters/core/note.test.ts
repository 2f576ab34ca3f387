import { expect, test } from "vitest";
import { keyOf, noteIn } from "./note.ts";

test.each([
  ['sasy:{"kind":"horizon","token":"horizon"}', { kind: "upperBound", token: "horizon" }],
  [
    'sasy:{"kind":"placed","token":"t","horizon":"m7","within":"c"}',
    { kind: "placed", token: "t", upperBound: "m7", within: "c" },
  ],
])("the stored key %s is read, and written the same", (key, note) => {
  expect(noteIn(key)).toEqual(note);
  expect(keyOf(note)).toBe(key);
});
