import { expect, test } from "vitest";
import {
  deceptiveUnicodeClass,
  deceptiveUnicodeSummary,
  decodeUnicodeTags,
  hasDeceptiveUnicode,
  hasUnicodeTags,
} from "./unicode.ts";

const tags = (text) => String.fromCodePoint(...[...text].map((letter) => 0xe0000 + letter.charCodeAt(0)));
const wales = `🏴${tags("gbwls\x7f")}`;

test.each([
  ["\ufeff\ufeff", "format characters: 1 (U+FEFF)"],
  [`${wales}\ufe0f`, "blanks: 1 (U+FE0F)"],
  ["𠀀\u{e011f}", "blanks: 1 (U+E011F)"],
  ["字\u{e0120}", "variation selectors: 1 (U+E0120)"],
  ["字\u200d\u{e0100}", "variation selectors: 1 (U+E0100); blanks: 1 (U+200D)"],
  ["\ufffb \u2069\u2069\u202a", "direction controls: 3 (U+2069); annotation marks: 1 (U+FFFB)"],
  [tags(". \n"), "tag characters: 3 (U+E000A)"],
  [`🏴${tags("gbwls")}`, "tag characters: 5 (U+E0062); hidden text: gbwls"],
  ["\u{e0fff}\u{e1000}\udb40\u0301", "blanks: 1 (U+E0FFF)"],
])("summary %#", (text, summary) => expect(deceptiveUnicodeSummary(text)).toBe(summary));

test("hidden text stops at 120 tags, and a summary at 200 characters", () => {
  const text = `${tags("x".repeat(130))}\u202e\u200b`;
  expect(decodeUnicodeTags(text)).toBe("x".repeat(120));
  expect(deceptiveUnicodeSummary(text)).toMatch(/^tag characters: 130 .{179}…$/);
});

test.each([
  ["\u200c".repeat(256), 0],
  ["\u200c".repeat(257), 1],
  ["a\u200c".repeat(300), 0],
  ["a\ufe0f\u200d".repeat(129), 1],
  ["\ufeff\u200b", 0],
  ["\u2060\u200c\u2060", 1],
  ["\ufe0e\ufe0f", 2],
])("class %#", (text, expected) => expect(deceptiveUnicodeClass(text)).toBe(expected));

test("a flag's tags are visible, and blanks are not deceptive", () => {
  expect([wales, wales + tags("a")].map(hasUnicodeTags)).toEqual([0, 1]);
  expect(["\u3164", "\u3164\u034f"].map(hasDeceptiveUnicode)).toEqual([0, 1]);
});
