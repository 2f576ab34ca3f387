import { readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { project } from "../testing/project.ts";
import { anthropic, openaiChat, outline, outlineOf } from "./testing/samples.ts";

const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const eventsIn = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("every container gives the same sessions, and what is left out is said", async () => {
  const files = {
    "list.json": JSON.stringify(openaiChat, undefined, 2).replaceAll("\n", "\r\n"),
    "object.json": `\uFEFF${JSON.stringify(anthropic, undefined, 2)}`,
    "lists.json": JSON.stringify([openaiChat, anthropic], undefined, 2),
    "lines.jsonl.gz": gzipSync(jsonLines([openaiChat, { event: "heartbeat" }, anthropic])),
    "messages.jsonl": jsonLines(openaiChat),
  };
  const { status, stdout, stderr } = await project(files).sasy("import", ...Object.keys(files));
  expect(outlineOf(eventsIn(stdout))).toEqual(Array(7).fill(outline).flat());
  expect(stderr.split("\n")).toEqual([
    "object.json:9:5: skipped: parts of type `thinking` (3, the first here)",
    "lines.jsonl.gz:2:1: skipped: objects that hold no messages (1)",
    "The log has no time for 21 calls, so there `Now` is the time of the test.",
    "Imported 7 conversations with 21 calls from openai-chat and anthropic.",
    "",
  ]);
  expect(status).toBe(0);
});

test("sasy test lists every stop, and ends with a count by rule", async () => {
  const { sasy } = project({
    "log.jsonl": jsonLines(
      Array.from({ length: 15 }, (_, id) => ({
        id: `c${id}`,
        messages: [...openaiChat, ...openaiChat.slice(5)],
      })),
    ),
    "policy.dl": `IsAuthorized(idx) :- Actions(idx, $CallTool(tool, _)), tool != "balance".
// @deny_message: This follows a bill
Unauthorized(idx) :- Actions(idx, $CallTool("pay", _)), CurrentDepends(id), ToolResult(id, "read_bill", _).
`,
  });
  expect((await sasy("import", "log.jsonl", "-o", "out.jsonl")).status).toBe(0);
  const { status, stdout } = await sasy("test", "policy.dl", "out.jsonl");
  expect(stdout.match(/^out\.jsonl:\d+: c\d+: (pay|balance) /gm)).toHaveLength(45);
  expect(stdout.split("\n").slice(-10)).toEqual([
    'out.jsonl:297: c14: pay {"to":"DE89","amount":40}: expected allow, decided deny because "This follows a bill" (block, policy.dl:3)',
    "",
    "Stopped 45 actions in 15 of 15 sessions. By rule:",
    '  30  policy.dl:3  block "This follows a bill"',
    "      in 15 sessions, first at out.jsonl:12: pay (30)",
    '  15  no rule  unlisted "No rule allows this action"',
    "      in 15 sessions, first at out.jsonl:7: balance (15)",
    "",
    "15 passed, 45 failed",
    "",
  ]);
  expect(status).toBe(1);
  const { stops, failures } = JSON.parse((await sasy("test", "policy.dl", "out.jsonl", "--json")).stdout);
  expect(stops[0]).toMatchObject({ rule: { line: 3 }, actions: 30, sessions: 15, tools: { pay: 30 } });
  expect(failures).toHaveLength(45);
});

test("a fault is located and leaves the output as it was, unless it is to be skipped", async () => {
  const { sasy, read, folder } = project({
    "good.json": JSON.stringify(openaiChat),
    "bad.jsonl": `${jsonLines([openaiChat, { messages: [{ role: "robot" }] }])}{"messages":[\n${jsonLines([openaiChat])}`,
  });
  await sasy("import", "good.json", "-o", "out.jsonl");
  const before = read("out.jsonl");
  expect(await sasy("import", "bad.jsonl", "-o", "out.jsonl")).toMatchObject({
    status: 2,
    stderr:
      "bad.jsonl:2:1: error: in messages[0]: `role` must be system, developer, user, assistant or tool, not `robot`\n",
  });
  expect([read("out.jsonl"), readdirSync(folder).length]).toEqual([before, 3]);

  const { stdout } = await sasy(
    "import",
    "bad.jsonl",
    "-o",
    "out.jsonl",
    "--skip-errors",
    "--json",
    "--roles",
    "a, b",
  );
  expect(JSON.parse(stdout)).toMatchObject({
    sessions: 2,
    checks: 6,
    errors: [{ line: 2 }, { line: 3 }],
    skipped: [{ count: 2 }],
  });
  expect(eventsIn(read("out.jsonl"))[0].roles).toEqual(["a", "b"]);
});

test.each([
  [["a.json", "-o", "a.json"], "a.json: error: this file is both a log to read and the output"],
  [["-o", "a.json", "other.json"], "a.json: error: -o names the file to write, and this one is a log"],
  [["other.json"], "other.json:1:1: error: found no conversation, only objects that hold no messages"],
  [["cut.gz"], "cut.gz: error: this gzipped file is damaged: unexpected end of file"],
  [["a.json", "-"], "read a pipe with /dev/stdin"],
  [["wide.json"], "wide.json:1:1: error: this file is UTF-16; save it as UTF-8"],
  [["a.json", "--format", "antropic"], "did you mean `anthropic`?"],
])("%j is refused", async (args, message) => {
  const json = JSON.stringify(openaiChat);
  const { sasy, read } = project({
    "a.json": json,
    "cut.gz": gzipSync(json).subarray(0, 40),
    "other.json": '{"a":1}',
    "wide.json": Buffer.from(`\uFEFF${json}`, "utf16le"),
  });
  expect(await sasy("import", ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(read("a.json")).toBe(json);
});
