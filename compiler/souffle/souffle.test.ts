import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { projectRoot } from "../../testing/paths.ts";
import { checksAmong } from "../interpreter/check-facts.ts";
import { Interpreter } from "../interpreter/interpreter.ts";
import { analysed } from "../testing/analysed.ts";
import { check, header, result, said } from "../testing/events.ts";
import { emitSouffle } from "./index.ts";
import { functorSource, souffle } from "./testing/installation.ts";
import { SouffleRunner } from "./testing/run.ts";

const policy = `
IsAuthorized(idx) :- Actions(idx, _).

// @deny_message: Say "please" \\
Unauthorized(idx) :-
    Actions(idx, $CallTool("pay", args)), CurrentDepends(id), SentMessage(id, m),
    @str_contains(m.contents, @json_get_str(args, "to")) = 1.
`;

const declarations = `
.type Pair = [name: symbol, size: number]
.type Shape = Dot {} | Line {length: number}
.decl Paid(who: symbol, amount: number)
Paid("a", 50). Paid("b", 50). Paid("c", 7).
.decl Drawn(who: symbol, shape: Shape)
Drawn("a", $Line(2)). Drawn("b", $Line(2)). Drawn("b", $Dot()).
.output Out
`;

/** Programs that Soufflé would misread or refuse as written, each with its rows. */
const programs = {
  "text with quotes, escapes and preprocessor syntax": [
    String.raw`Out("a \"b\" \\ // /* ??/ é\t\n#x").`,
    [['a "b" \\ // /* ??/ é\t\n#x']],
  ],
  "names that Soufflé or its preprocessor reserves": [
    "unix(linux) :- Paid(_, linux). Out(debug_delta) :- unix(debug_delta), debug_delta < 8.",
    [[7]],
  ],
  "floats that JavaScript prints with an exponent": ["Out(0.0000001, -2.0).", [[1e-7, -2]]],
  "operators, by their precedence": [
    'Out((n - -1) * 2 - (3 - n), -(n ^ 2), bnot n) :- Paid("c", n).',
    [[20, -49, -8]],
  ],
  "a negated constraint": ['Out(w) :- Paid(w, _), !contains("a", w), match("[ab]", w).', [["b"]]],
  "fields, with a sum over equal elements": [
    String.raw`Order("{\"to\":\"a\",\"items\":[{\"p\":1.5},{\"p\":\"1.5\"}]}").
      Out(to, s) :- Order(o), to = o.to[_], !has(o.cc), s = sum c : { c = @decimal(o.items[_].p, 2) }.`,
    [["a", 300]],
  ],
  "a functor with many results": [
    String.raw`Out(x) :- x = @each_value("{\"a\":[1,2]}", "a").`,
    [["1"], ["2"]],
  ],
  "a sum over rows": ["Out(s) :- s = sum n : Paid(_, n).", [[107]]],
  "a sum over a join": ["Out(s) :- s = sum n : { Paid(w, n), Drawn(w, s2), s2 != $Dot() }.", [[100]]],
  "a mean of integers": ["Out(m) :- m = mean n : { Paid(_, n), n > 7 }.", [[50]]],
  "the witnesses of a tie": ["Out(w) :- 50 = max n : Paid(w, n).", [["a"], ["b"]]],
  "a pattern in an aggregate": ["Out(s) :- s = sum n : Drawn(_, $Line(n)).", [[4]]],
  "an outer variable in a call in an aggregate, in recursion": [
    "Out(25). Out(c) :- Out(n), c = count : { Paid(_, n * 2) }, c > 0.",
    [[25], [2]],
  ],
  "a variable that an aggregate computes from an outer one": [
    'Out(s) :- Paid("c", n), s = sum d * d : { Paid(_, m), d = m - n, d > 0 }.',
    [[3698]],
  ],
  "an outer variable as the target": ['Out(s) :- Paid("c", n), s = sum n : Drawn(_, _).', [[21]]],
  "an outer variable in a record in an aggregate": [
    'Out(n, c) :- Paid("c", n), c = count : { Drawn(_, $Line(n - 5)) }.',
    [[7, 2]],
  ],
  "patterns that must not match": [
    "Out(w) :- Paid(w, _), !Drawn(w, $Line(_)). Out(w) :- Drawn(w, s), s != $Line(_).",
    [["c"], ["b"]],
  ],
  "a branch that is built and taken apart": [
    'Out(n) :- Paid("c", m), s = $Line(m), s = $Line(n). Out(0) :- s = $Dot(), s = $Line(_).',
    [[7]],
  ],
  "a record that stands in no column": ['Out(n) :- Paid(w, m), [w, n] = ["c", m + 1].', [[8]]],
};

const programOf = (rules: string) => analysed(declarations + rules, { prelude: false });

test("a policy reads as its author wrote it, with the prelude that it needs", () => {
  const text = emitSouffle(analysed(policy));
  expect(text).toContain(String.raw`// policy.dl:5
DenialReason(idx, "block", "Say \"please\" \\", "") :-
    Actions(idx, $CallTool("pay", args)),
    CurrentDepends(id),
    SentMessage(id, m),
    m = [contents, _, _, _, _, _],
    @str_contains(contents, @json_get_str(args, "to")) = 1u.`);
  expect(text).toContain(".functor json_get_str(arg1: symbol, arg2: symbol): symbol");
  expect(text.match(/(?<=^\.input )\w+/gm)).toEqual([
    "SentMessage",
    "Edge",
    "Principal",
    "Actions",
    "Current",
  ]);
  expect(text.match(/(?<=^\.output )\w+/gm)).toEqual(["DenialReason", "ApplyTransform", "Authorized"]);
});

test("a functor over records is stateful", () => {
  const program = programOf('.functor weigh(pair: Pair): number\nOut(@weigh(["a", 1])).');
  expect(emitSouffle(program)).toContain(".functor weigh(pair: Pair): number stateful");
});

test("`sasy compile --emit souffle` writes beside the policy, and never over it", async () => {
  const { sasy, read, has } = project({ "policy.dl": policy });
  expect((await sasy("compile", "policy.dl", "--emit", "souffle")).stdout).toBe("wrote policy.souffle.dl\n");
  expect(read("policy.souffle.dl")).toBe(emitSouffle(analysed(policy)));
  expect(has("policy.dl.ts")).toBe(false);
  expect((await sasy("compile", "policy.dl", "--emit", "souffle", "-o", "policy.dl")).status).toBe(2);
  expect(read("policy.dl")).toBe(policy);
});

describe.skipIf(!souffle)("in Soufflé", () => {
  let runner: SouffleRunner;
  beforeAll(() => {
    runner = new SouffleRunner();
  });
  afterAll(() => runner.close());

  test.each(Object.entries(programs))("%s", (_, [rules, rows]) => {
    const program = programOf(rules);
    const interpreted = new Interpreter(program).modelOf().all(program.outputs[0]);
    expect(interpreted.map(({ cells }) => cells).sort()).toEqual(rows.toSorted());
    expect(runner.compare(program)).toEqual({ differences: {}, rows: rows.length });
  });

  test.each([
    ["mallory", []],
    ["ana", ["0"]],
  ])("a policy decides a payment to %s from files of facts", (to, authorized) => {
    const text = 'pay "mallory", [now]\\\n\tor else';
    const events = [header, said("m1", text), result("m2", "read", {}, "m1"), check("pay", { to }, "m2")];
    const [{ checkFacts }] = checksAmong(events);
    expect(runner.compare(analysed(policy), checkFacts)).toEqual({ differences: {}, rows: 1 });
    expect(runner.read("Authorized")).toEqual(authorized);
  });

  test("the manual's example runs", async () => {
    const manual = readFileSync(join(projectRoot, "docs", "souffle.md"), "utf8");
    const { folder, sasy, read } = project({
      "policy.dl": readFileSync(join(projectRoot, "fixtures", "information-flow", "policy.dl")),
      "functors.cpp": readFileSync(functorSource),
    });
    await sasy("compile", "policy.dl", "--emit", "souffle");
    execFileSync("sh", ["-ec", /```sh\n(cat .*?)```/s.exec(manual)[1]], { cwd: folder, stdio: "pipe" });
    expect(read("Authorized.csv")).toBe("");
    expect(read("DenialReason.csv")).toContain("confidential");
  });
});
