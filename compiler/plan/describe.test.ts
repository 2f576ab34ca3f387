import { expect, test } from "vitest";
import { describePlan } from "../strategies/index.ts";
import { analysed } from "../testing/analysed.ts";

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

test("a match by key reads the latest row under the key", () => {
  const { 1: rule } = plans(
    'Unauthorized(i) :- Actions(i, $CallTool(_, args)), CurrentDepends(id), ToolResult(id, "read", args).',
  );
  expect(rule.steps.slice(1)).toEqual([
    'frontier: finds the latest messages that match {`ToolResult` "read"} by args among the ancestors',
    "probe: asks the ancestry index",
  ]);
  expect(rule.cost).toBe("constant");
});

test("a rule that needs each row under a key grows with those, and is no scan", () => {
  const { 1: rule } = plans(
    'DenialReason(i, "block", id, "") :- Actions(i, $CallTool(_, args)), CurrentDepends(id), ToolResult(id, "read", args).',
  );
  expect(rule.cost).toBe('grows with the messages that match {`ToolResult` "read"} by args');
  expect(rule.scan).toBeUndefined();
});

test("a walk whose steps read the request is a scan, in its own rules and in those that read it", () => {
  const rules = plans(
    ".decl Behind(id: symbol)",
    "Behind(s) :- Current(s).",
    "Behind(s) :- Behind(d), Edge(s, d), Actions(_, $CallTool(tool, _)), !ToolResult(d, tool, _).",
    'Unauthorized(i) :- Actions(i, _), Behind(id), ToolResult(id, "read", _).',
  );
  expect(rules[3].scan).toMatch(/lists the edges at a message/);
  expect(rules[4].scan).toMatch(/^`Behind` is worked out whole at each check/);
});

test("a flow that goes through its rows at each message is a scan, though a check reads one key", () => {
  const rules = plans(
    ".decl Carries(id: symbol, args: symbol)",
    'Carries(id, args) :- ToolResult(id, "fetch", args).',
    "Carries(d, args) :- Carries(s, args), Edge(s, d), SentMessage(d, m), !contains(args, m.contents).",
    "Unauthorized(i) :- Actions(i, $CallTool(_, args)), Current(id), Carries(id, args).",
  );
  expect(rules[4].scan).toMatch(/goes through the rows of `Carries.*` that reach a message/);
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
