import { expect, test } from "vitest";
import { createSession } from "../../runtime/index.ts";
import { allowAll } from "../check/testing/findings.ts";
import { instantiate } from "../load.ts";
import { analysed } from "../testing/analysed.ts";

const deny = (body = "true") => `Unauthorized(i) :- Actions(i, _), ${body}.`;

/** The verdict on a call of `pay` after three messages in a chain, then each reason. */
async function decide(...lines: string[]): Promise<string[]> {
  const session = createSession(await instantiate(analysed(lines.join("\n"))), {
    functors: { json_get_float: () => 7 },
  });
  const inputs = ["a", "b", "c"].reduce(
    (last, text) => [session.record({ role: "user", text, inputs: last })],
    [],
  );
  const { verdict, reasons } = session.check({ tool: "pay" }, inputs);
  return [verdict, ...reasons.map(({ kind, message, suggestion }) => [kind, message, suggestion].join("|"))];
}

test.each([
  [[], ["deny", "block|Action is denylisted|"]],
  [
    ["// @deny_message: m", "// prose", "// @suggestion: s"],
    ["deny", "block|m|s"],
  ],
  [
    ["// @message: m", "// @fix: s", "// @ask — a remark"],
    ["ask", "ask|m|s"],
  ],
  [
    ["// @ask: a remark", "// @reason: a: b", "// @hint: s"],
    ["ask", "ask|a: b|s"],
  ],
  [
    ["// @ask", "", "// @reason: m"],
    ["deny", "block|m|"],
  ],
])("a denial under %j", async (comments, expected) => {
  expect(await decide(allowAll, ...comments, deny())).toEqual(expected);
});

test("an allow rule's message is offered only where its pattern fits", async () => {
  const allow = (pattern) =>
    `// @reason: ${pattern}\n// @${pattern}\nIsAuthorized(i) :- Actions(i, _), HasRole("r").`;
  expect(await decide(...["tool_pattern: pa", "tool_pattern: x", "url_pattern: pa"].map(allow))).toEqual([
    "deny",
    "unlisted|tool_pattern: pa|",
  ]);
});

test("`Unauthorized` can be read, and holds for every kind but ask", async () => {
  const reader = "IsAuthorized(i) :- Actions(i, _), !Unauthorized(i).";
  const kinds = async (kind) =>
    (await decide(reader, `DenialReason(i, "${kind}", "", "") :- Actions(i, _).`)).map(
      (line) => line.split("|")[0],
    );
  expect(await kinds("ask")).toEqual(["ask", "ask"]);
  expect(await kinds("warn")).toEqual(["deny", "block", "unlisted"]);
});

const [first, second] = ["CurrentDependsPolicyRelevant()", "ReachableFromPolicyRelevant()"];

test.each([
  ["", "CurrentDepends(_)", "deny"],
  ["", "ReachableFrom(_, _)", "deny"],
  ["", first, "allow"],
  ["", `${first}, !DependsOnUnattributedInput()`, "deny"],
  [`${first} :- false.`, "CurrentDepends(_)", "allow"],
  [`${first} :- false.`, "ReachableFrom(_, _)", "deny"],
  [`${first} :- false.`, "DependsOn(_, _)", "deny"],
  [`${second} :- false.`, "ReachableFrom(_, _)", "allow"],
  [`${second} :- false.`, "CurrentDepends(_)", "deny"],
  [`${first} :- false. ${second}.`, "CurrentDepends(_)", "deny"],
])("with the gates %j, a denial on %s gives %s", async (gates, body, verdict) => {
  expect((await decide(allowAll, gates, deny(body)))[0]).toBe(verdict);
});

test.each([
  ["DependsOn(1).", "DependsOn(1), ReachableFrom(_, _)"],
  ['.decl ToolStarted(tool: symbol)\nToolStarted("x").', 'ToolStarted("x")'],
  ['CurrentAncestor("x").', 'CurrentAncestor("x"), !CurrentDepends("x")'],
  [".functor json_get_float(): number", "@json_get_float() = 7"],
])("a policy gets its own %j", async (definition, body) => {
  expect(await decide(allowAll, definition, deny(body))).toEqual(["deny", "block|Action is denylisted|"]);
});
