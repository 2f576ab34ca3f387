// Each form of the language, through generated code.
import { describe, expect, test } from "vitest";
import { momentAt, prepareQuery } from "../../cli/query/evaluate.ts";
import { formatRow } from "../../cli/query/rows.ts";
import { analysed } from "../testing/analysed.ts";

const facts = `
  .type Pair = [a: number, b: number]
  .type Tree = Leaf {n: number} | Fork {left: Tree, right: Tree} | Empty {}
  .decl A(x: number, y: number) .decl S(s: symbol, n: number) .decl P(p: Pair) .decl T(t: Tree)
  A(1, 2). A(1, 3). A(2, 3). A(4, 4). A(5, 0).
  S("a", 1). S("b", 1). S("c", 7).
  P([1, 2]). P([2, 2]). P([3, 1]). P(nil).
  T($Empty). T($Leaf(1)). T($Fork($Empty(), $Leaf(2))).
  .output Out\n`;

/** Each case is rules for `Out`, and its rows with a space between columns. */
function forms(subject: string, cases: [rules: string, rows: string[]][]): void {
  describe(subject, () => {
    test.each(cases)("%s", async (rules, expected) => {
      const program = analysed(facts + rules, { prelude: false });
      const [{ relation, rows, failure }] = (await prepareQuery(program, program.outputs, {}))(momentAt());
      expect(failure).toBeUndefined();
      const shown = rows.map((row) => formatRow(relation, row).split("\t").slice(1).join(" "));
      expect(shown.sort()).toEqual(expected.toSorted());
    });
  });
}

forms("rules", [
  ["Out(x), Out(y) :- A(x, y), x > 3.", ["0", "4", "5"]],
  ["Out(x) :- A(x, 2); A(x, 0), true; A(x, _), false.", ["1", "5"]],
  ["Out(x) :- A(x, y), !(x = 1; y = 4), !!A(x, _), !(x > 1, y == 0).", ["2"]],
  ["Out(x) :- A(x, x + 1), !A(x + 1, _).", ["2"]],
  ['Out(s) :- S(s, _), !contains("a", s), !match("c+", s), s > "B".', ["b"]],
  [".decl In(x: number) inline\nIn(1). Out(x) :- In(x), A(x, _). .plan 0:(2, 1)", ["1"]],
]);

forms("terms", [
  ["Out(2 ^ 3 ^ 2, -2 ^ 2, -7 / 2, -7 % 3, 1 + 2 * 3 bshl 1, 6 band 3 bor 8).", ["512 -4 -3 -1 14 10"]],
  ["Out(0xFF, 0b101, 7u / 2, 7 / 2.0, max(1, 5, 3)).", ["255 5 3 3.5 5"]],
  [
    'Out(cat("a\\"", to_string(1)), substr("hello", 2, -1), to_number("-0x1F"), to_number(-2.7)).',
    ['a"1 llo -31 -2'],
  ],
  ["Out(x) :- x = range(3, 1); x = range(10, 15, 3); x = range(20, 30, 0).", ["2", "3", "10", "13", "20"]],
  ["Out(x) :- A(x, range(3, 5)), !A(as(to_unsigned(x), number), 2).", ["2", "4"]],
]);

forms("records and branches", [
  ["Out(x) :- P([x, x]); P([x, x + 1]).", ["1", "2"]],
  ["Out(p.a + p.b) :- P(p), p != nil.", ["3", "4"]],
  ["Out(x) :- A(x, _), !P([x, _]).", ["4", "5"]],
  ["Out(p) :- P(p), p != [_, 2].", ["[3, 1]", "nil"]],
  ["Out(x, y) :- [x, 1] = [2, y].", ["2 1"]],
  ["Out(n) :- T($Fork(_, $Leaf(n))); T(t), t = $Leaf(n).", ["1", "2"]],
  ["Out($Fork(t, t)) :- T(t), t != $Fork(_, _), !T($Fork(t, _)).", ["$Fork($Leaf(1), $Leaf(1))"]],
]);

forms("aggregates", [
  ["Out(count : A(_, _), sum x : A(x, _), mean to_float(y) : A(_, y)).", ["5 13 2.4"]],
  ["Out(count : A(9, _), sum y : A(9, y)). Out(min y : A(9, y), 1).", ["0 0"]],
  ["Out(x, n) :- A(x, 3), n = sum y : A(x, y).", ["1 5", "2 3"]],
  ["Out(s, n) :- n = min m : S(s, m).", ["a 1", "b 1"]],
  ["Out(n, k) :- n = min x : A(x, y), k = count : A(_, y).", ["1 5"]],
  ["Out(y, k) :- 1 = min x : A(x, y), k = count : A(_, y).", ["2 1", "3 2"]],
  ["Out(n) :- n = sum x : { A(x, _), !A(x, 0) }.", ["8"]],
  ["Out(n) :- n = sum x : { A(x, _), S(_, x) }.", ["1"]],
  ["Out(n) :- n = sum x : { A(x, _y), S(_s, x) }.", ["4"]],
  ["Out(n) :- n = sum x : { A(x, _), 0 < count : S(_, x) }.", ["1"]],
  ["Out(x, n) :- A(x, 3), n = max x : A(x, _).", ["1 5", "2 5"]],
  ["Out(x) :- x = max y : { A(y, _), y < z }, z = count : A(_, _).", ["4"]],
  ["Out(1). Out(x + n) :- Out(x), x < 6, n = count : { A(y, _), y > x }.", ["1", "4", "5"]],
]);
