import { readFileSync } from "node:fs";
import fc from "fast-check";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { conformanceFolder, hasConformance } from "../../testing/paths.ts";
import { parseText, shapeOf } from "../testing/shape.ts";
import { sources } from "../testing/sources.ts";
import { print } from "./print.ts";

const format = (text: string) => print(parseText(text).tree);
const long = `"${"x".repeat(50)}"`;

function expectFaithful(text: string) {
  const shape = shapeOf(text);
  expect(shape.problems).toEqual([]);
  const once = format(text);
  expect(shapeOf(once)).toEqual(shape);
  expect(format(once)).toBe(once);
}

describe("the printer", () => {
  test.each([
    [
      "spaces",
      "A( x,-1 ):-!B(x),x-1>=-y*(2+z),m.f=$B( [1,nil] ).",
      "A(x, -1) :- !B(x), x - 1 >= -y * (2 + z), m.f = $B([1, nil]).\n",
    ],
    ["aggregates", "A(n):-n=sum(v):{B(v)}+count:C(_).", "A(n) :- n = sum (v) : { B(v) } + count : C(_).\n"],
    [
      "declarations",
      ".decl A,B(x:symbol)inline .type T=L{}|R{x:T} .functor f(symbol):number .output A( IO = stdout )",
      ".decl A, B(x: symbol) inline\n.type T = L {} | R {x: T}\n.functor f(symbol): number\n.output A(IO=stdout)\n",
    ],
    ["facts that share a line", "A(1).A(2).  B(x) :- A(x).", "A(1). A(2).\nB(x) :- A(x).\n"],
    ["blank lines", "\n\nA(1).\n\n\n\nA(2).\n\n", "A(1).\n\nA(2).\n"],
    [
      "a rule that was on several lines",
      "A(x) :- B(x),\nC(x), D(x).",
      "A(x) :-\n    B(x),\n    C(x),\n    D(x).\n",
    ],
    ["alternatives", "A(x) :- B(x), C(x);\nD(x).", "A(x) :-\n    B(x), C(x);\n    D(x).\n"],
    [
      "a long group",
      `A() :- (B(${long}); C(${long})).`,
      `A() :-\n    (\n        B(${long});\n        C(${long})\n    ).\n`,
    ],
    [
      "a long comparison",
      `A() :- @f(${long}) != @g(${long}).`,
      `A() :-\n    @f(${long})\n        != @g(${long}).\n`,
    ],
    ["branches", ".type T = L {}\n| R {x: T}", ".type T =\n    L {}\n    | R {x: T}\n"],
    [
      "comments",
      "  // @ask  \nA(x) :- // why\nB(x), // b\n// c\nC(x /* d */). // e",
      "// @ask\nA(x) :- // why\n    B(x), // b\n    // c\n    C(x /* d */). // e\n",
    ],
    ["a detached annotation", "// @ask\n\nA(1).", "// @ask\n\nA(1).\n"],
    ["a byte order mark and CRLF", "\uFEFFA(1) .\r\n/* a\r\nb */", "\uFEFFA(1).\r\n/* a\r\nb */\r\n"],
    ["an empty file", " \n", ""],
  ])("lays out %s", (_, text, expected) => {
    expect(format(text)).toBe(expected);
  });

  test("keeps the tree and the comments of any policy, and is idempotent", () => {
    fc.assert(fc.property(sources, expectFaithful), {
      seed: 5,
      numRuns: Number(process.env.SASY_RUNS ?? 400),
    });
  }, 600_000);

  test.skipIf(!hasConformance)(
    "does the same for every conformance program",
    () => {
      const files = globSync("**/*.dl", { cwd: conformanceFolder, absolute: true });
      expect(files.length).toBeGreaterThan(0);
      for (const file of files) expectFaithful(readFileSync(file, "utf8"));
    },
    60_000,
  );
});
