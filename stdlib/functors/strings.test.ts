import fc from "fast-check";
import { expect, test } from "vitest";
import { normalizeCmd, strContains, strLen, strToLower } from "./strings.ts";

test("length is in UTF-8 bytes, with three for a lone surrogate", () => {
  expect(["é", "\ud800a", "\udc00\ud800"].map(strLen)).toEqual([2, 4, 6]);
});

test("only A to Z are folded", () => {
  expect(strToLower("ÄB\u212aZ")).toBe("Äb\u212az");
});

test("continuations go before spaces are joined, and other white space stays", () => {
  expect(normalizeCmd("\tA \\\r\n\r B\\\rC\f")).toBe(" a b\\ c\f");
});

test("a long part is found exactly where the engine finds it", () => {
  const blocks = (maxLength) =>
    fc.string({ unit: fc.constantFrom("a".repeat(70), "ab".repeat(35), "b"), maxLength, size: "max" });
  const agrees = fc.property(
    blocks(60),
    blocks(6),
    (text, part) => strContains(text, part) === Number(text.includes(part)),
  );
  fc.assert(agrees, { seed: 3, numRuns: 500 });
});
