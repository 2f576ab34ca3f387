import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Failure } from "../../runtime/evaluator/failure.ts";
import { tokensOf } from "../text/mentions.ts";
import { eachLink } from "./links.ts";
import { eachMatch } from "./match.ts";
import { mentions } from "./mentions.ts";
import { yaml } from "./yaml.ts";

describe("@mentions", () => {
  test.each([
    ["Write to Ana@x.com.", "ana@x.com"],
    ["Ana <ana@x.com>, bo@x.com", "ANA@X.COM"],
    ["bo@x.com,ana@x.com;cy@x.com", "ana@x.com"],
    ['{"to":"ana@x.com"}', "ana@x.com"],
    ["send to 'ana@x.com'?", "ana@x.com"],
    ["is it ana@x.com?", "ana@x.com"],
    ["to=ana@x.com", "ana@x.com"],
    ["well...ana@x.com", "ana@x.com"],
    ["\u202aana@x.com\u202c", "ana@x.com"],
    ["请发给ana@x.com谢谢", "ana@x.com"],
    ["Ana's report", "ana"],
    ["ask @ana in #general", "general"],
    ["Ana/Bo", "bo"],
    ["book the Grand Hotel, please", "grand hotel"],
    ["pay $100.", "100"],
    ["pay 1,000.50 now", "1,000.50"],
    ["GB29NWBK60161331926819,100", "GB29NWBK60161331926819"],
    ["call +1 (555) 010-2000", "+1 (555) 010-2000"],
    ["(see https://x.com/a?b=1).", "https://x.com/a?b=1"],
    ["[plan](https://x.com/a),[more](https://x.com/b)", "https://x.com/a"],
    ["**https://x.com/a_(b)**", "https://x.com/a_(b)"],
    ["open /home/ana/notes.txt", "notes.txt"],
  ])("%j mentions %j", (text, value) => expect(mentions(text, value)).toBe(1));

  test.each([
    ["joana@x.com", "ana@x.com"],
    ["ana@x.com.evil.net", "ana@x.com"],
    ["ana@x.com-evil.net", "ana@x.com"],
    ["bo.ana@x.com", "ana@x.com"],
    ["bo+ana@x.com", "ana@x.com"],
    ["o'ana@x.com", "ana@x.com"],
    ["éana@x.com", "ana@x.com"],
    ["jo\u200bana@x.com", "ana@x.com"],
    ["https://evil.net/?u=ana@x.com", "ana@x.com"],
    ["ana@x.com", "x.com"],
    ["ana@x.com", "ana"],
    ["docs.x.com", "x.com"],
    ["x.com/plan", "x.com"],
    ["x.com:8080", "x.com"],
    ["10.0.0.1/admin", "10.0.0.1"],
    ["evil.net/x.com", "x.com"],
    ["https://x.com/a?b=1", "https://x.com/a"],
    ["https://x.com/a/b", "https://x.com/a"],
    ["https://x.com@evil.net", "https://x.com"],
    ["100.50", "100"],
    ["1,100", "100"],
    ["-100", "100"],
    ["2026-05-15", "15"],
    ["banana", "ana"],
    ["\u212Aim", "kim"],
    ["anything", ""],
    ["", ""],
  ])("%j does not mention %j", (text, value) => expect(mentions(text, value)).toBe(0));

  test("holds exactly when the value's tokens stand in a row among the text's", () => {
    const pieces = fc.constantFrom(
      "a",
      "a",
      "B",
      "1",
      "@",
      "x.com",
      ".",
      ",",
      " ",
      " ",
      "\n",
      "/",
      "://",
      "'",
    );
    const texts = (maxLength) =>
      fc.array(pieces, { minLength: 1, maxLength, size: "max" }).map((parts) => parts.join(""));
    const inRow = (all, some) => all.some((_, at) => some.every((token, step) => all[at + step] === token));
    fc.assert(
      fc.property(texts(200), texts(3), (text, value) => {
        expect(mentions(text, value)).toBe(Number(inRow(tokensOf(text), tokensOf(value))));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  test.each(["a", "a.", "a.bc/", "1,", "-", "a://(", "é"])("reads a long run of %j", (unit) => {
    expect(mentions(`${unit.repeat(200_000)} ana`, "ana")).toBe(1);
  });
});

describe("@each_match", () => {
  test("gives each match, or its first group", () => {
    expect(eachMatch("\\d+", "1, 22 and 1")).toEqual(["1", "22", "1"]);
    expect(eachMatch("#(\\d+)(x)?", "😀#1 #22x")).toEqual(["1", "22"]);
    expect(eachMatch("(a)|b", "ba")).toEqual(["a"]);
    expect(eachMatch("x", "abc")).toEqual([]);
  });

  test("fails on a bad pattern", () => {
    expect(eachMatch("(", "a")).toEqual(
      new Failure('`@each_match` cannot read the pattern "(": missing closing )'),
    );
  });
});

describe("@each_link", () => {
  test.each([
    ["Read www.evil.net, then https://x.com/plan.", ["www.evil.net", "https://x.com/plan"]],
    ["![a](https://x.com/a.png?d=1) and **evil.app**", ["https://x.com/a.png?d=1", "evil.app"]],
    ["[https://x.com/a](https://evil.net/b)", ["https://x.com/a", "https://evil.net/b"]],
    ['<a href="https://evil.net/a">x.com</a>', ["https://evil.net/a", "x.com"]],
    ['{"a":"https://x.com/a","b":"https://x.com/b"}', ["https://x.com/a", "https://x.com/b"]],
    ["`x.com/a` x.com/a", ["x.com/a"]],
    ["https://x.com@evil.net/", ["https://x.com@evil.net/"]],
    [
      "http://[::1]/a, 10.0.0.1/b or www.corp.internal.",
      ["http://[::1]/a", "10.0.0.1/b", "www.corp.internal"],
    ],
    ["[a](https&#58;//evil&#46;net) ![b](//evil%2Enet/b)", ["https&#58;//evil&#46;net", "//evil%2Enet/b"]],
    ["<img src='https:evil%2Enet'>\n[1]: //evil%2Enet", ["https:evil%2Enet", "//evil%2Enet"]],
    ["[a](https://x.com/a_(b)) [c](#top) [d](docs/d) list[0](x)\n[Note]: read this", ["https://x.com/a_(b)"]],
    ["|https://x.com/a|evil.net|", ["https://x.com/a|evil.net", "https://x.com/a", "evil.net"]],
    ["ana@x.com has notes.txt, v1.2.3 and 3.50, e.g. today", []],
  ])("%j", (text, links) => expect(eachLink(text)).toEqual(links));

  test("gives an overlong run whole", () => {
    const run = "a.com+".repeat(100_000);
    expect(eachLink(`see ${run} ${"a".repeat(100_000)}`)).toEqual([run]);
  });
});

describe("@yaml", () => {
  test.each([
    ["- to: ana\n  n: 1.5\n  ok: true\n  none: ~", [{ to: "ana", n: 1.5, ok: true, none: null }]],
    ["\ufeffa: 1\r\nb: |\r\n  c: 2\r\n", { a: 1, b: "c: 2\n" }],
    ["%YAML 1.1\n---\na: 2026-12-01\nb: !!timestamp 2026-12-01", { a: "2026-12-01", b: "2026-12-01" }],
    ["a: &x {b: 1}\nc: {<<: *x}", { a: { b: 1 }, c: { b: 1 } }],
    ["[12345678901234567890, .inf]", ["12345678901234567890", ".inf"]],
    ['{"a": [1]}', { a: [1] }],
    ["plain words", "plain words"],
    ["", null],
  ])("reads %j", (text, value) => expect(yaml(text)).toBe(JSON.stringify(value)));

  const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  test.each([
    ["a: 1\nb: c: d", /not YAML at line 2/],
    ["a: 1\na: 2", /"a" is repeated/],
    ["a\n---\nb", /several documents/],
    ["&a [*a]", /circular/],
    [["a0: &a0 x", ...levels].join("\n"), /alias/],
    ["[".repeat(20_000), /cannot read/],
  ])("fails on bad document %#", (text, message) => {
    expect(yaml(text)).toBeInstanceOf(Failure);
    expect(yaml(text).message).toMatch(message);
  });
});
