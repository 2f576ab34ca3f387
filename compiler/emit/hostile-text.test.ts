// Whatever a policy or a session holds stays data in the generated module.
import { expect, test } from "vitest";
import { createSession, replay } from "../../runtime/index.ts";
import { generate } from "../generate.ts";
import { instantiate } from "../load.ts";
import { analysed } from "../testing/analysed.ts";
import { typeErrorsIn } from "../testing/type-check.ts";

const texts = [
  '"; globalThis.escaped = true; "',
  "'`",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it must not be interpolated
  "${(globalThis.escaped = true)}",
  "*/ globalThis.escaped = true /*",
  "a\u2028globalThis.escaped = true\u2029b",
  "back\\slash</script>$&",
  "@ts-nocheck",
  "constructor",
  "__proto__",
];
const names =
  `constructor class __proto__ toString hasOwnProperty eval arguments undefined db functors policy evaluator
  decide decideAction ruling row out found truth require exports Object Failure failed Database each a b message await`.split(
    /\s+/,
  );

function quoted(text) {
  return `"${text.replaceAll(/["\\]/g, "\\$&")}"`;
}

function policyWithText(text) {
  return `IsAuthorized(i) :- Actions(i, _).
// @deny_message: <${text}>
// @suggestion: (${text})
Unauthorized(i) :- Actions(i, $CallTool(${quoted(text)}, args)), CurrentDepends(id), ToolResult(id, ${quoted(text)}, _),
  @json_get_str(args, ${quoted(text)}) = id.`;
}

/** The name serves as a relation, a column, a variable, a field and a functor. */
function policyWithName(name) {
  return `IsAuthorized(i) :- Actions(i, _).
.type Pair = [${name}: symbol, other: number]
.functor ${name}(${name}: symbol): Pair
.decl ${name}(${name}: symbol, pair: Pair)
${name}(${name}, @${name}(${name})) :- CurrentDepends(id), ToolResult(id, ${name}, _).
Unauthorized(i) :- Actions(i, $CallTool(${name}, _)), 7 = max n : { ${name}(${name}, [${name}, n]) }.`;
}

test.each(texts)("%j in strings, annotations, the file's name, JSON keys and IDs", async (text) => {
  const file = `${text.replaceAll("/", "")}.dl`;
  const policy = await instantiate(analysed(policyWithText(text), { file }));
  const check = (value) => ({
    type: "check",
    action: { tool: text, args: JSON.stringify({ [text]: value }) },
    inputs: ["reply"],
  });
  const events = [
    { type: "session", version: 1 },
    { type: "message", id: text, role: "tool", resultOf: { tool: text, args: {} } },
    { type: "message", id: "reply", role: "assistant", inputs: [text] },
    check(text),
    check("another"),
  ];
  const [denied, allowed] = [...replay(policy, events)].map(({ decision }) => decision);
  expect(denied.reasons).toEqual([
    { kind: "block", message: `<${text}>`, suggestion: `(${text})`, rule: { file, line: 4 } },
  ]);
  expect(allowed.verdict).toBe("allow");
  expect(globalThis.escaped).toBeUndefined();
});

test.each(names)("%s as an identifier", async (name) => {
  const policy = await instantiate(analysed(policyWithName(name)));
  const session = createSession(policy, { functors: { [name]: (tool) => [tool, 7] } });
  const result = session.record({ role: "tool", resultOf: { tool: "read", args: {} } });
  const inputs = [session.record({ role: "assistant", inputs: [result] })];
  expect(session.check({ tool: "read" }, inputs).reasons.map(({ kind }) => kind)).toEqual(["block"]);
  expect(session.check({ tool: "write" }, inputs).verdict).toBe("allow");
});

test("those modules pass a strict type check", () => {
  const sources = [...texts.map(policyWithText), ...names.map(policyWithName)];
  expect(typeErrorsIn(sources.map((source) => generate(analysed(source), "ts").code))).toBe("");
});
