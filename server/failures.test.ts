import { randomUUID } from "node:crypto";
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
async function failureAfter(server, checked, output) {
  const chat = server.session(randomUUID());
  await chat.bind(policy);
  const [input] = await chat.resolve(snapshot(reply));
  for (const path of checked) await chat.check("read", [input], { args: JSON.stringify({ path }) });
  return chat.verdict("publish", await chat.resolve(snapshot(output, [input])));
}

test("a tool's error is a `ToolFailed` of its own call, and a denial is not", async () => {
  const server = await serveInProcess();
  const cases = [
    ["an error that reads like a denial", ["a", "b"], answer("b"), 'read {"path":"b"}'],
    ["one among many denials", ["a", ...Array(40).fill("locked")], answer("a"), 'read {"path":"a"}'],
    ["one that could be of several calls", ["a", "b"], answer("unknown"), "read {}"],
    ["a denial", ["locked"], answer("locked"), "allow"],
    ["a denial that the server does not recall", [], answer("locked"), 'read {"path":"locked"}'],
    ["metadata that is not JSON", ["a"], answer("a", { metadata: "error" }), "allow"],
    ["a user's message", ["a"], answer("a", { role: 1 }), "allow"],
    ["a result", ["a"], answer("a", { derivedFrom: { name: "read", arguments: "{}" } }), "allow"],
  ];
  for (const [name, checked, output, verdict] of cases)
    expect(await failureAfter(server, checked, output), name).toBe(verdict);
});
