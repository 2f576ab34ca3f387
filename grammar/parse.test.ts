import { describe, expect, test } from "vitest";
import { PolicyParser } from "./parser/items.ts";
import { outline, parseText, shapeOf } from "./testing/shape.ts";
import type { Rule } from "./tree.ts";

function items(text: string) {
  const { tree, problems } = parseText(text);
  expect(problems).toEqual([]);
  return tree.items;
}

const rules = (text: string) => items(text).filter((item): item is Rule => item.kind === "rule");
const body = (text: string) =>
  rules(`A() :- ${text}.`).flatMap((rule) => (rule.body ? outline(rule.body) : []));

test("the grammar passes Chevrotain's validation", () => {
  expect(() => new PolicyParser(true)).not.toThrow();
});

describe("terms", () => {
  test.each([
    ["1 - 2 - 3 * 4 % 5", "(- (- 1 2) (% (* 3 4) 5))"],
    ["-2 ^ 3 ^ 4", "(- (^ 2 (^ 3 4)))"],
    ["2 ^ -3 * 4", "(* (^ 2 (- 3)) 4)"],
    ["-a * lnot b", "(* (- a) (lnot b))"],
    [
      "a lor b lxor c land d bor e bxor f band g bshl h + i",
      "(lor a (lxor b (land c (bor d (bxor e (band f (bshl g (+ h i))))))))",
    ],
    ["[0x1F, 0b11u, 2.5, 1e3, nil, _]", "(record 31 3u 2.5f 1000f nil wildcard)"],
    ['"a\\"\\\\\\n\\t`\u2028*/ // x"', JSON.stringify('a"\\\n\t`\u2028*/ // x')],
    ["[$A, $B(), $C(1)]", "(record ($A) ($B) ($C 1))"],
    ["m.type.count", "(.count (.type m))"],
    ["@match(cat(a, b), as(c, T))", "(@match (cat a b) (as:T c))"],
    ["min(a, max(b, c))", "(min a (max b c))"],
    ["min(a) + 1 : B(a) * 2", "(* (min: (+ a 1) (B a)) 2)"],
    ["max m.f : { B(m), C(m) }", "(max: (.f m) (and (B m) (C m)))"],
    ["count:{B(_)} - 1", "(- (count: (B wildcard)) 1)"],
  ])("%s", (text, expected) => {
    expect(body(`x = ${text}`)).toEqual([`(= x ${expected})`]);
  });

  test.each([
    "constructor",
    "__proto__",
    "class",
    "toString",
    "counter",
    "nil_",
    "minimum",
    "not",
    "input",
    "cat",
    "?x",
    "_x",
  ])("`%s` is an ordinary name", (name) => {
    expect(body(`B(${name}), ${name} = 1`)).toEqual([`(and (B ${name}) (= ${name} 1))`]);
  });
});

describe("conditions", () => {
  test.each([
    ["B(), C(); D()", "(or (and (B) (C)) (D))"],
    ["!(B(); (C())), true", "(and (not (or (B) (C))) true)"],
    ["((a) + 1) * 2 == b", "(= (* (+ a 1) 2) b)"],
    ["((a) < (b))", "(< a b)"],
    ["!(a) = 1", "(not (= a 1))"],
    ['!contains("a", s), match("b", s)', '(and (not (contains "a" s)) (match "b" s))'],
    ["a<-1", "(< a (- 1))"],
    ["not(a, b)", "(not a b)"],
  ])("%s", (text, expected) => {
    expect(body(text)).toEqual([expected]);
  });

  test("a dot between a variable and a head ends the rule", () => {
    expect(rules("A(x) :- x = y.B(1).input(2).C(x) :- x = 1.D(3).")).toHaveLength(5);
  });

  test("a span takes in the parentheses of its operands", () => {
    const text = "\uFEFFA() :-\r\n\t(a + 1) * (2) > 3.";
    const condition = rules(text)[0]?.body;
    const span = condition?.kind === "comparison" ? condition.left.span : undefined;
    expect(span).toMatchObject({ line: 2, column: 2 });
    expect(text.slice(span?.start, span?.end)).toBe("(a + 1) * (2)");
  });
});

test.each<[string, object[]]>([
  [".decl A, B(count: T) inline brie", [{ names: [{ text: "A" }, { text: "B" }], qualifiers: [{}, {}] }]],
  [".decl A() output\ninline(1).", [{ kind: "relation" }, { directive: "output" }, { kind: "rule" }]],
  [
    ".type T <: number .type U",
    [{ definition: { base: { text: "number" } } }, { definition: { base: { text: "symbol" } } }],
  ],
  [".type T = A | B", [{ definition: { kind: "union", members: [{}, {}] } }]],
  [
    ".type T = A {} | B {x: T}",
    [{ definition: { kind: "adt", branches: [{ fields: [] }, { fields: [{}] }] } }],
  ],
  [".type T = []", [{ definition: { kind: "record", fields: [] } }]],
  [
    ".functor f(symbol, n: number): T stateful",
    [{ parameters: [{}, { name: { text: "n" } }], stateful: true }],
  ],
  ['.output A, B(IO=stdout, x="y")', [{ options: [{ key: "IO", value: "stdout" }, { value: '"y"' }] }]],
  [
    '#include "a b.dl" // c\n.include <sasy/x.dl>',
    [
      { path: "a b.dl", library: false },
      { path: "sasy/x.dl", library: true },
    ],
  ],
  [
    '.pragma "a" "b" A(), B() :- C(). .plan 0:(1), 1:()',
    [{ kind: "hint" }, { heads: [{}, {}] }, { kind: "hint" }],
  ],
])("reads %j", (text, expected) => {
  expect(items(text)).toMatchObject(expected);
});

describe("annotations", () => {
  test.each([
    ["// @ask\n// prose\n  //@reason:  a: b \nA().", [["ask=", "reason=a: b"]]],
    ["// @ask — why\n// @ask: why\n// @ask - why\nA().", [["ask=why", "ask=why", "ask=why"]]],
    ["// @ask the user\n// @ask-user\n// @reason why\n// @reason:\nA().", [[]]],
    ["// @ask\n\nA().", [[]]],
    ["// @ask\n.decl A()\nA().", [[]]],
    ["// @ask\n/* B(). */\nA().", [[]]],
    ["A(). // @ask\nB().", [[], []]],
    ["// @ask\nA(). B().", [["ask="], []]],
    ["A() :-\n// @ask\nC(). B().", [[], []]],
    ["\uFEFF// @ask\r\n// @fix: a\u2028b\r\nA().", [["ask=", "fix=a\u2028b"]]],
  ])("of %j", (text, expected) => {
    expect(rules(text).map((rule) => rule.annotations.map(({ name, text }) => `${name}=${text}`))).toEqual(
      expected,
    );
  });
});

test("a byte order mark, other line endings, tabs and no last newline change nothing", () => {
  const clean = '#include "a.dl"\n// @reason: r\nA(x) :-\n  B(x). /* a\nb */\n// end\n';
  for (const ending of ["\r\n", "\r"]) {
    const saved = `\uFEFF${clean.trimEnd().replaceAll("\n", ending).replace("  ", "\t")}`;
    expect(shapeOf(saved)).toEqual(shapeOf(clean));
  }
});
