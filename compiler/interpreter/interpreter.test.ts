import { describe, expect, test } from "vitest";
import type { SessionEvent } from "../../runtime/log/events.ts";
import { analysed } from "../testing/analysed.ts";
import { check, header, result, said } from "../testing/events.ts";
import { checksAmong } from "./check-facts.ts";
import { Interpreter } from "./interpreter.ts";
import type { ModelOptions } from "./model.ts";

/** The rows of `Out`: `?` is an unknown column, and a doubtful row is in brackets. */
function rowsOf(rules: string, options?: ModelOptions) {
  const facts = "N(0). N(2). Some(1). Some(5). Ratio(n, 10 / n) :- N(n). .output N, Some, Ratio, Out";
  const program = analysed(`${facts}\n${rules}`, { prelude: false });
  const model = new Interpreter(program, options).modelOf();
  return program.outputs
    .filter(({ name }) => name === "Out")
    .flatMap((relation) => model.all(relation))
    .map(({ cells, doubt }) => {
      const text = cells.map((cell) => (cell === undefined ? "?" : JSON.stringify(cell))).join(" ");
      return doubt ? `(${text})` : text;
    })
    .sort();
}

function decisionsOf(source: string, events: SessionEvent[], options?: ModelOptions) {
  const interpreter = new Interpreter(analysed(source), options);
  return [...checksAmong(events)].flatMap(({ checkFacts }) =>
    interpreter.decide(interpreter.modelOf(checkFacts)),
  );
}

describe("failures", () => {
  test.each([
    ["leave a column unknown", "Out(n, r) :- Ratio(n, r).", ["(0 ?)", "2 5"]],
    ["lose to a false literal before", "Out(n) :- N(n), n != 0, 10 / n > 2.", ["2"]],
    ["lose to a false literal after", "Out(n) :- N(n), 10 / n > 2, n != 0.", ["2"]],
    ["lose to a clean derivation", "Out(n) :- N(n), 10 / n > 2. Out(0).", ["0", "2"]],
    ["match anything in a join", "Out(n, r) :- Ratio(n, r), Some(r).", ["(0 1)", "(0 5)", "2 5"]],
    ["match anything as a key", "Out(n, r) :- N(n), r = 10 / n, Some(r).", ["(0 1)", "(0 5)", "2 5"]],
    ["are not mended by a test", "Out(r) :- Ratio(0, r), r = 7.", ["(?)"]],
    ["yield to another definer", "Out(x) :- N(n), x = 10 / n, x = n + 3.", ["(3)", "5"]],
    ["pass through negation", "Out(x) :- Some(x), !Ratio(_, x).", ["(1)"]],
    ["make a negation with an unknown argument unknown", "Out(n) :- N(n), !Some(10 / n).", ["(0)"]],
    ["pass through an aggregate", "Out(t) :- t = sum r : { Ratio(_, r) }.", ["(?)"]],
    ["leave an aggregate over other rows alone", "Out(t) :- t = sum r : { Ratio(2, r) }.", ["5"]],
    [
      "make a whole record unknown",
      ".type P = [a: number] .decl Out(p: P) Out([r]) :- Ratio(_, r).",
      ["(?)", "[5]"],
    ],
    [
      "are replaced within a recursion",
      "Out(1) :- Ratio(0, _). Out(0). Out(n + 1) :- Out(n), n < 2.",
      ["0", "1", "2"],
    ],
  ])("%s", (_, rules, rows) => expect(rowsOf(rules)).toEqual(rows));

  test.each([
    () => 0.5,
    () => true,
    () => "1",
    () => Promise.reject(new Error("late")),
    () => JSON.parse("{"),
  ])("come from a custom functor such as %s", (f) => {
    expect(rowsOf(".functor f(n: number): number Out(@f(1)).", { functors: { f } })).toEqual(["(?)"]);
  });
});

describe("decisions", () => {
  test("list distinct reasons in source order, then the missing allow, the missing principal and errors", () => {
    const source = `
      DenialReason(idx, "ask", m, "") :- Actions(idx, _), (m = "z"; m = "b").
      DenialReason(idx, "odd", m, "") :- Actions(idx, _), (m = "a"; m = "b").
      DenialReason(idx, "block", "a", "") :- Actions(idx, _).
      Unauthorized(idx) :- Actions(idx, $CallTool(tool, _)), to_number(tool) > 0.
      IsAuthorized(idx) :- Actions(idx, a), IsTool(a, "other").`;
    const [decision] = decisionsOf(source, [{ type: "session", principal: null }, check("pay", {})]);
    expect(
      decision?.reasons.map(({ kind, message, rule }) => (rule ? `${kind} ${message} ${rule.line}` : kind)),
    ).toEqual(["ask b 2", "ask z 2", "block a 3", "block b 3", "unlisted", "anonymous", "error"]);
  });

  test("are denials once a program with no finite model reaches the work limit", () => {
    const source = "N(0). N(x + 1) :- N(x). IsAuthorized(idx) :- Actions(idx, _), !N(-1).";
    expect(decisionsOf(source, [header, check("pay", {})], { work: 100_000 })).toMatchObject([
      { verdict: "deny", reasons: [{ kind: "error", message: expect.stringContaining("100000 steps") }] },
    ]);
  });

  test("take a few steps an edge for a flow through a full history", () => {
    const source = `
      IsAuthorized(idx) :- Actions(idx, _).
      Secret(id) :- ToolResult(id, "vault", _).
      Secret(later) :- Secret(earlier), Edge(earlier, later).
      Unauthorized(idx) :- Actions(idx, _), Current(id), Secret(id).`;
    const ids = Array.from({ length: 300 }, (_, at) => `m${at}`);
    const history = ids.map((id, at) =>
      at === 0 ? result(id, "vault", {}) : said(id, "", ...ids.slice(0, at)),
    );
    const [decision] = decisionsOf(source, [header, ...history, check("post", {}, "m299")], {
      work: 5 * 45_000,
    });
    expect(decision?.reasons).toMatchObject([{ kind: "block" }]);
  });
});
