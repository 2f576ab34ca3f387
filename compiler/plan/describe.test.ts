import { expect, test } from "vitest";
import { analysed } from "../testing/analysed.ts";
import { describePlan } from "./describe.ts";

/** The plan of each rule, by its line in `lines`. */
function plans(...lines) {
  const { rules } = describePlan(analysed([...lines, "IsAuthorized(idx) :- Actions(idx, _)."].join("\n")));
  return Object.fromEntries(rules.map((rule) => [rule.line, rule]));
}

test("a question about some ancestor is a flow of constant cost", () => {
  const { 1: rule } = plans(
    'Unauthorized(i) :- Actions(i, _), CurrentDepends(id), ToolResult(id, "read", _).',
  );
  expect(rule).toMatchObject({ file: "policy.dl", cost: "constant" });
  expect(rule.steps.at(-1)).toMatch(/^flow: .* \{`ToolResult` "read"\}$/);
  expect(rule.scan).toBeUndefined();
});

test("a match by key is a view and a probe, and grows with the rows under the key", () => {
  const { 1: rule } = plans(
    'Unauthorized(i) :- Actions(i, $CallTool(_, args)), CurrentDepends(id), ToolResult(id, "read", args).',
  );
  expect(rule.steps.slice(1)).toEqual([
    'view: finds the messages that match {`ToolResult` "read"} by args',
    "probe: asks the ancestry index",
  ]);
  expect(rule.cost).toBe('grows with the messages that match {`ToolResult` "read"} by args');
  expect(rule.scan).toBeUndefined();
});

test("a filtered walk back is a scan, in its own rules and in those that read it", () => {
  const rules = plans(
    ".decl Before(id: symbol)",
    "Before(s) :- Current(s).",
    'Before(s) :- Before(d), Edge(s, d), !ToolResult(d, "redact", _).',
    'Unauthorized(i) :- Actions(i, _), Before(id), ToolResult(id, "read", _).',
  );
  expect(rules[3].scan).toMatch(/follows `Edge` one step at a time/);
  expect(rules[4].scan).toMatch(/^`Before` is worked out whole at each check/);
});

test("counting the ancestors is a scan", () => {
  const { 1: rule } = plans("Unauthorized(i) :- Actions(i, _), count : { CurrentDepends(_) } > 9.");
  expect(rule).toMatchObject({
    cost: "grows with the ancestors",
    scan: expect.stringMatching(/every ancestor/),
  });
});

test("a rule with no code of its own says where it went", () => {
  const rules = plans(
    ".decl Seen(id: symbol) .decl Unread(id: symbol)",
    "Seen(id) :- CurrentDepends(id).",
    "Unread(id) :- Current(id).",
    'Unauthorized(i) :- Actions(i, _), Seen(id), ToolResult(id, "read", _).',
  );
  expect(rules[2].steps).toEqual(["is folded into policy.dl:4"]);
  expect(rules[3].cost).toBe("none");
});
