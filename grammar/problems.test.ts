import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { syntaxLimits } from "./limits.ts";
import { parseText } from "./testing/shape.ts";
import { sources } from "./testing/sources.ts";

/** Each problem as its code and the text that it marks. */
function marked(text: string): string[] {
  return parseText(text).problems.map(({ code, span }) => `${code} ${text.slice(span.start, span.end)}`);
}

const codes = (text: string) => parseText(text).problems.map((problem) => problem.code);

const faults = [
  ["A(“a b”).", "quote_curly “a b”"],
  ['A(“a").', 'quote_curly “a"'],
  ['A("a”).', "quote_curly ”"],
  ["A(‘a’).", "quote_curly ‘a’"],
  ["#include “a.dl”", "quote_curly “a.dl”"],
  ["A('a').", "quote_single 'a'"],
  ['A("a).', 'string_unterminated "a).'],
  ['A("a\\").', 'string_unterminated "a\\").'],
  ['A("\\d").', "escape_unknown \\d"],
  ['A("caf\uFFFD").', "encoding_invalid \uFFFD"],
  ["A(1_000).", "number_malformed 1_000"],
  ["A(x) :-\n\u00A0\u00A0B(x).", "character_invisible \u00A0\u00A0"],
  ["A(x) :- B\u200BC(x).", "character_invisible \u200B"],
  ["Größe(1).", "character_unexpected öß"],
  ["A(x) :- B(x), not C(x).", "negation_word not"],
  ["A(x) :- B(x), NOT (C(x); D(x)).", "negation_word NOT"],
  ["A(x) :- B(x), not(x = 1).", "negation_word not"],
  ['A(x) :- B(x), not contains("a", x).', "negation_word not"],
  ["A(x) :- B(x), not @f(x) = 1.", "negation_word not"],
  ["A(x) :- B(x), not (@f(x) = 1).", "negation_word not"],
  ["A(x) :- B(x), not x + 1 > 2.", "negation_word not"],
  ["A(x) :- B(x) && C(x).", "operator_foreign &&"],
  ["A(x) :- B(x) or C(x).", "operator_foreign or"],
  ["A(x) :- B(x), x <> 1.", "operator_foreign <>"],
  ["A(x) <- B(x).", "operator_foreign <-"],
  ["A(1)", "full_stop_missing )"],
  ["A(x) :-\n  B(x),\n  x = y", "full_stop_missing y"],
  ["A(x) :- B(x);", "full_stop_missing ;"],
  ["A(x) :- B(x),", "full_stop_missing ,"],
  ["A(x) :-\n  B(x).\n  C(x),\n  D(x).", "full_stop_early ."],
  ["A(x) :-\n  B(x).\n  !C(x).", "full_stop_early ."],
  ["A(x) :-\n  B(x).\n  x > 1.", "full_stop_early ."],
  ["A(x) :-\n  B(x)\n  C(x).", "comma_missing )"],
  ["A(x y).", "comma_missing x"],
  ["A(x) :- B(x, C.", "bracket_unclosed ("],
  [".decl A(x: T", "bracket_unclosed ("],
  ['A(x) :- json_get_str(x, "k") = "v".', "functor_unmarked json_get_str"],
  ["A(x) :- x = CallTool(_, _).", "functor_unmarked CallTool"],
  ["A(count) :- B(count).", "word_reserved count"],
  ["A(x) :- B(x), x < max.", "word_reserved max"],
  [".decl sum(x: T)", "word_reserved sum"],
  [".declare A(x: T)", "directive_unknown .declare"],
  ["# it's a note", "comment_foreign # it's a note"],
  ["```prolog", "code_fence ```prolog"],
  ["A(x) :- B(x), x => 1.", "operator_foreign =>"],
  ["@reason: It is. Not(x) allowed", "token_unexpected @"],
  ["% a note", "comment_foreign %"],
  ["#include a.dl", "token_unexpected a"],
  ["A(x) :- .", "token_unexpected ."],
  ["A(x,).", "token_unexpected )"],
  [".decl A(x)", "token_unexpected )"],
  [".comp C<T> : D {\n.decl A(x: T)\nA(x) :- x = count : { B(_) }.\n}", "construct_unsupported .comp"],
  [".init c = C<number>", "construct_unsupported .init"],
  [".decl A(x: T, y: T) choice-domain x, (x, y)", "construct_unsupported choice-domain"],
  [".decl A(x: T, y: T) brie eqrel", "construct_unsupported eqrel"],
  ["A(x) <= A(y) :- x < y.", "construct_unsupported <="],
  [".lattice L<> { Bottom -> 0 }", "construct_unsupported .lattice"],
  [".decl A(x: L<>)", "construct_unsupported <>"],
  ["A(autoinc()).", "construct_unsupported autoinc"],
  ["A($).", "construct_unsupported $"],
  ["A(x) :- B(x), ord(x) < 3.", "construct_unsupported ord"],
  ["#define N \\\n 3", "construct_unsupported #define N \\\n 3"],
] as const;

describe("a fault", () => {
  test.each(faults)("in %j is named once, at the end of a file or before another rule", (text, expected) => {
    expect(marked(text)).toEqual([expected]);
    const followed = `${text}\nNext(x) :- Last(x).\n`;
    expect(marked(followed)).toEqual([expected]);
    expect(parseText(followed).tree.items.at(-1)).toMatchObject({ heads: [{ relation: { text: "Next" } }] });
  });

  test("does not hide any other", () => {
    const text = faults.map(([fault]) => `${fault}\nGood(x) :- Fine(x).\n`).join("");
    expect(marked(text)).toEqual(faults.map(([, expected]) => expected));
  });

  test("leaves the names of the dropped rule", () => {
    expect(parseText("A(x) :- B(.\nC(1).").skippedNames.map((name) => name.text)).toEqual(["A", "x", "B"]);
  });

  test("in a comment that never ends is reported where it begins", () => {
    expect(marked("A(1). /* a\nB(2).")).toEqual(["comment_unterminated /*"]);
  });

  test.each(["\uFEFF// a\nA(1).", "A(1)."])("of encoding is named for UTF-16 %j", (text) => {
    const bytes = Buffer.from(text, "utf16le");
    expect(codes(bytes.toString())).toEqual(["encoding_utf16"]);
    expect(codes(bytes.swap16().toString())).toEqual(["encoding_utf16"]);
  });

  test("of encoding matters in an annotation and not in prose", () => {
    expect(marked("// caf\uFFFD\n// @fix: caf\uFFFD\nA().")).toEqual(["encoding_invalid // @fix: caf\uFFFD"]);
  });
});

describe("limits", () => {
  const nested = (open: string, middle: string, close: string) => (n: number) =>
    `A() :- ${open.repeat(n)}${middle}${close.repeat(n)}.`;

  test.each([
    ["groups", nested("(", "B()", ")"), "nesting_too_deep"],
    ["negations", nested("!", "B()", ""), "nesting_too_deep"],
    ["parentheses", (n: number) => `A(${"(".repeat(n)}1${")".repeat(n)}).`, "nesting_too_deep"],
    ["calls", (n: number) => `A(${"@f(".repeat(n)}1${")".repeat(n)}).`, "nesting_too_deep"],
    ["signs", nested("-", "1 = x", ""), "nesting_too_deep"],
    ["powers", nested("2^", "2 = x", ""), "nesting_too_deep"],
    ["aggregates", (n: number) => nested("x = count : {", "B()", "}")(n / 2), "nesting_too_deep"],
    ["sums", nested("1+", "1 = x", ""), "rule_too_long"],
    ["fields", nested("", "x = m", ".f"), "rule_too_long"],
    ["conditions", nested("B(),", "B()", ""), "rule_too_long"],
  ])("allow 120 %s and refuse 10,000", (_, source, code) => {
    expect(codes(source(120))).toEqual([]);
    expect(codes(source(10_000))).toEqual([code]);
  });

  test("allow a long string and refuse a longer file", () => {
    const filled = (length: number) => `A("${"\\n".repeat(length / 2 - 3)}").`;
    expect(codes(filled(syntaxLimits.sourceLength))).toEqual([]);
    expect(codes(filled(syntaxLimits.sourceLength + 2))).toEqual(["source_too_large"]);
  }, 60_000);

  test.each(["A(.\n", "§ "])("cut a flood of %j short", (line) => {
    const found = codes(line.repeat(5000));
    expect(found).toHaveLength(syntaxLimits.problems + 1);
    expect(found.at(-1)).toBe("syntax_errors_too_many");
  });
});

test("any text gives a tree or problems, and nothing is dropped in silence", () => {
  const fragment = fc.oneof(
    fc.string({ unit: "binary", maxLength: 3 }),
    fc.constantFrom(...faults.flatMap(([text]) => text.split(/\b/))),
  );
  const mutated = fc.tuple(sources, fc.nat(), fc.nat(5), fragment).map(([text, seed, length, insert]) => {
    const at = seed % (text.length + 1);
    return text.slice(0, at) + insert + text.slice(at + length);
  });
  const texts = fc.oneof(
    mutated,
    fc.array(fragment, { maxLength: 30 }).map((parts) => parts.join("")),
  );
  fc.assert(
    fc.property(texts, (text) => {
      const { tree, problems } = parseText(text);
      for (const { span } of problems) expect(span.start <= span.end && span.end <= text.length).toBe(true);
      if (problems.length > 0) return;
      let rest = text;
      for (const { span } of [...tree.items, ...tree.comments]) {
        rest = rest.slice(0, span.start) + " ".repeat(span.end - span.start) + rest.slice(span.end);
      }
      expect(rest.trim()).toBe("");
    }),
    { seed: 3, numRuns: Number(process.env.SASY_RUNS ?? 1000) },
  );
}, 600_000);
