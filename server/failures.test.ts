import { expect, test } from "vitest";
import { allowAll, serveInProcess, snapshot } from "./testing/client.ts";

const policy = `${allowAll}
Unauthorized(idx) :- Actions(idx, $CallTool("read", args)), args.path = "locked".
DenialReason(idx, "block", cat(tool, " ", args), "") :-
    Actions(idx, $CallTool("publish", _)), Current(id), ToolFailed(id, tool, args).`;

const paths = ["a", "b", "locked"];
const reply = {
  id: "reply",
  role: 2,
  tools: paths.map((path) => ({ name: "read", arguments: JSON.stringify({ path }) })),
  metadata: JSON.stringify({ "s:tool_calls": paths.map((path) => ({ "s:name": "read", "s:id": path })) }),
};

const answer = (call, changes = {}) => ({
  id: `answer ${call}`,
  role: 3,
  text: "SASY denied read: no",
  metadata: JSON.stringify({ "s:status": "error", "s:name": "read", "s:tool_call_id": call }),
  ...changes,
});

/** What a rule reads of `output`, once reads of the `checked` paths have been judged. */
async function failureAfter(checked, output) {
  const chat = (await serveInProcess()).session("chat");
  await chat.bind(policy);
  const [input] = await chat.resolve(snapshot(reply));
  for (const path of checked) await chat.check("read", [input], { args: JSON.stringify({ path }) });
  return chat.verdict("publish", await chat.resolve(snapshot(output, [input])));
}

test("a tool's error is a `ToolFailed` of its own call, even if it reads like a denial", async () => {
  expect(await failureAfter(["a", "b"], answer("b"))).toBe('read {"path":"b"}');
  expect(await failureAfter(["a", ...Array(40).fill("locked")], answer("a"))).toBe('read {"path":"a"}');
});

test("an error that could be that of several calls has none of their arguments", async () => {
  expect(await failureAfter(["a", "b"], answer("unknown"))).toBe("read {}");
});

test("a denial is no failure, unless the server does not recall it", async () => {
  expect(await failureAfter(["locked"], answer("locked"))).toBe("allow");
  expect(await failureAfter([], answer("locked"))).toBe('read {"path":"locked"}');
});

test.each([
  ["text that is not JSON", { metadata: "error" }],
  ["a user's message", { role: 1 }],
  ["a result", { derivedFrom: { name: "read", arguments: "{}" } }],
])("%s is no failure", async (_, changes) => {
  expect(await failureAfter(["a"], answer("a", changes))).toBe("allow");
});
