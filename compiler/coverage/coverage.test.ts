import { expect, test } from "vitest";
import type { SessionEvent } from "../../runtime/log/events.ts";
import { analysed } from "../testing/analysed.ts";
import { check, header, result, said } from "../testing/events.ts";
import { Coverage } from "./coverage.ts";
import { formatCoverage, formatLcov } from "./format.ts";

const policy = `Outside("web"). Outside("mail").
IsAuthorized(idx) :- Actions(idx, _).
Tainted() :- CurrentDepends(id), ToolResult(id, "open_vault", _).
Unauthorized(idx) :-
    Actions(idx, a), (IsTool(a, "post"); IsTool(a, "upload")), a = $CallTool(_, args),
    Outside(@json_get_str(args, "to")), Tainted().
`;

const history = [
  header,
  said("m1", "Go"),
  result("m2", "open_vault", {}, "m1"),
  said("m3", "", "m2"),
  said("m4", "", "m1"),
];

async function measured(...checks: SessionEvent[]) {
  const coverage = await Coverage.of(analysed(policy));
  for (const call of checks) coverage.add([...history, call]);
  return coverage.report();
}

test("names the rules that never fired, and counts their conditions as uncovered", async () => {
  expect(formatCoverage(await measured(check("look", {}, "m1")))).toMatchInlineSnapshot(`
    "Rules that never fired:
      policy.dl:3  Tainted()
      policy.dl:4  Unauthorized(idx)
    Coverage of policy.dl: 11.1% (1 of 9 rules and conditions)"
  `);
});

test("a condition decides only where it alone fails", async () => {
  const report = await measured(check("post", { to: "web" }, "m3"), check("post", { to: "desk" }, "m1"));
  expect(formatCoverage(report)).toMatchInlineSnapshot(`
    "Conditions that never decided anything:
      policy.dl:3  ToolResult(id, "open_vault", _)  (never the one to fail)
      policy.dl:5  IsTool(a, "post")  (never the one to fail)
      policy.dl:5  IsTool(a, "upload")  (never held)
      policy.dl:6  Outside(@json_get_str(args, "to"))  (never the one to fail)
      policy.dl:6  Tainted()  (never the one to fail)
    Coverage of policy.dl: 44.4% (4 of 9 rules and conditions)"
  `);
  expect(formatLcov([report])).toMatchInlineSnapshot(`
    "TN:
    SF:policy.dl
    BRDA:3,1,0,1
    BRDA:3,1,1,0
    BRDA:4,2,0,0
    BRDA:4,2,1,0
    BRDA:4,2,2,0
    BRDA:4,2,3,0
    BRF:6
    BRH:1
    DA:2,2
    DA:3,1
    DA:4,1
    LF:3
    LH:3
    end_of_record
    "
  `);
});

test("reaches 100% once each condition has held and has failed alone", async () => {
  const checks = [
    check("post", { to: "web" }, "m3"),
    check("upload", { to: "web" }, "m3"),
    check("look", { to: "web" }, "m3"),
    check("post", { to: "desk" }, "m3"),
    check("post", { to: "web" }, "m4"),
  ];
  expect(await measured(...checks)).toMatchObject({ checks: 5, covered: 9, total: 9, percent: 100 });
  for (const left of checks)
    expect((await measured(...checks.filter((call) => call !== left))).percent).toBeLessThan(100);
});

test("measures included files and custom functors, and no rule of the library", async () => {
  const rules = `.functor risky(tool: symbol): number
    Unauthorized(idx) :- Actions(idx, $CallTool(tool, _)), @risky(tool) = 1.`;
  const program = analysed('#include "rules.dl"\nIsAuthorized(idx) :- Actions(idx, a), IsToolCall(a).', {
    readFile: () => rules,
  });
  const coverage = await Coverage.of(program, { risky: (tool: string) => Number(tool === "wipe") });
  coverage.add([header, check("wipe", {}), check("look", {})]);
  expect(coverage.report().rules).toMatchObject([
    { file: "rules.dl", line: 2, fired: 1, conditions: [{ held: true, decided: true }] },
    { file: "policy.dl", line: 2, fired: 2, conditions: [{ held: true, decided: false }] },
  ]);
});

test("a rule that passes the work limit leaves the others measured", async () => {
  const coverage = await Coverage.of(
    analysed("N(0). N(x + 1) :- N(x).\nIsAuthorized(idx) :- Actions(idx, _)."),
  );
  coverage.add([header, check("look", {})]);
  expect(coverage.report()).toMatchObject({ incomplete: 1, rules: [{ fired: 0 }, { fired: 1 }] });
});

test("an operation that fails is neither a firing nor a limit", async () => {
  const coverage = await Coverage.of(analysed("IsAuthorized(idx) :- Actions(idx, _), 1 / idx > 0."));
  coverage.add([header, check("look", {})]);
  expect(coverage.report()).toMatchObject({
    incomplete: 0,
    rules: [{ fired: 0, conditions: [{ held: false, decided: false }] }],
  });
});

test("the work grows with a session's length, and not with its square", async () => {
  const program = analysed(`.functor secret(text: symbol): number
    IsAuthorized(idx) :- Actions(idx, _).
    Unauthorized(idx) :- Actions(idx, _), CurrentDepends(id), SentMessage(id, m), @secret(m.contents) = 1.`);
  const callsFor = async (length) => {
    let calls = 0;
    const coverage = await Coverage.of(program, { secret: () => Number(calls++ < 0) });
    const turns = Array.from({ length }, (_, at) => [
      said(`m${at + 1}`, `turn ${at}`, `m${at}`),
      check("look", {}, `m${at + 1}`),
    ]);
    coverage.add([header, said("m0", "Go"), ...turns.flat()]);
    return calls;
  };
  expect((await callsFor(400)) / (await callsFor(100))).toBeLessThan(5);
});
