import { expect, test } from "vitest";
import { project } from "./testing/project.ts";
import { policy, session } from "./testing/samples.ts";

const list = (...names) => names.map((name) => ({ name, inputSchema: { type: "object" } }));
const files = { "policy.dl": policy, "a.jsonl": session() };

test("compile and test warn of a tool that is not in the list, and --deny-warnings stops them", async () => {
  const { sasy, has } = project({
    ...files,
    "tools.json": JSON.stringify({ tools: list("format_disk", "read_secret", "uploads") }),
  });
  const warned = await sasy("test", "--tools", "tools.json");
  expect(warned.stderr).toMatch(
    /^policy\.dl:6:49: warning\[tool_unknown\]: no tool is named `upload`.*`uploads`/s,
  );
  expect(warned.status).toBe(0);
  const stopped = await sasy("compile", "policy.dl", "--tools", "tools.json", "--deny-warnings");
  expect(stopped.stderr).toContain("error[tool_unknown]");
  expect([stopped.status, has("policy.dl.ts")]).toEqual([1, false]);
});

test("the list may be inside its JSON-RPC response, after a byte order mark", async () => {
  const response = { jsonrpc: "2.0", id: 1, result: { tools: list("format_disk", "read_secret", "upload") } };
  const { sasy } = project({ ...files, "t.json": `\uFEFF${JSON.stringify(response)}` });
  expect(await sasy("test", "--tools", "t.json")).toMatchObject({ status: 0, stderr: "" });
});

test.each([
  ['{\n  "tools": [,]\n}', "t.json:2:13: error: not valid JSON"],
  ['{"servers": {}}', "it has no `tools` list"],
  ['{"tools": [{"name": "a"}]}', "tool 1 has no valid `inputSchema`"],
  ['{"tools": [], "nextCursor": "2"}', "one page of a longer list"],
])("%j is unreadable input", async (text, message) => {
  const { status, stderr } = await project({ ...files, "t.json": text }).sasy(
    "compile",
    "policy.dl",
    "--tools",
    "t.json",
  );
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});
