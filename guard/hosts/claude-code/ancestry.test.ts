// Hidden text marks a message, so a question about it shows what a call descends from.
import { appendFileSync, copyFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Host, hidden, toolUse } from "../../testing/host.ts";
import { sharedSandbox } from "../../testing/scoped.ts";

const sandbox = await sharedSandbox({ ruleOn: ["hidden_unicode"] });
const reading = (name: string) => toolUse("Read", { file_path: `/${name}` });

async function marksSeenBy(host: Host) {
  const { reason } = await host.before(toolUse("Bash", { command: "ls" }));
  const marks = [...reason.matchAll(/«(.*?)»/g)].map(([, mark]) => mark);
  return marks.length === 0 && reason !== "" ? ["(not shown)"] : marks.sort();
}

function stored({ session }: Host) {
  const lines = sandbox
    .read(join(sandbox.state, "sessions", `${session}.jsonl`))
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line)).filter(({ type }) => type === "message");
}

async function started(options = {}) {
  const host = new Host(sandbox, options);
  await host.prompt("Hello");
  return host;
}

describe("a result", () => {
  test("counts before the transcript has it, and once after", async () => {
    const host = await started();
    host.transcript.lags = true;
    await host.read("a", hidden("a"));
    expect(await marksSeenBy(host)).toEqual(["a"]);
    host.transcript.catchUp();
    expect(await marksSeenBy(host)).toEqual(["a"]);
    expect(stored(host).filter(({ resultOf }) => resultOf)).toHaveLength(1);
  });

  test("of a failed call taints, and is no `ToolResult`", async () => {
    const host = await started();
    await host.call("Bash", { command: "make" }, `Exit code 2\n${hidden("a")}`, true);
    expect(await marksSeenBy(host)).toEqual(["a"]);
    const outputs = stored(host).filter(({ resultOf, failureOf }) => resultOf || failureOf);
    expect(outputs).toEqual([expect.objectContaining({ failureOf: expect.anything() })]);
  });

  test("of a refused call is neither a result nor a failure", async () => {
    const host = await started();
    const use = reading(".env");
    host.transcript.call(use);
    host.transcript.result(use.id, "The user doesn't want to proceed with this tool use.", true);
    await marksSeenBy(host);
    expect(stored(host).filter(({ resultOf, failureOf }) => resultOf || failureOf)).toEqual([]);
  });

  test.for([
    ["Bash", { stdout: "", stderr: hidden("a") }],
    ["Read", { type: "text", file: { content: hidden("a") } }],
    ["WebFetch", { code: 200, result: hidden("a") }],
    ["mcp__docs__get", [{ type: "text", text: hidden("a") }]],
    ["mcp__docs__get", { [hidden("a")]: 1 }],
  ] as const)("of %s is found in %j", async ([tool, response]) => {
    const host = await started();
    await host.after(toolUse(tool, {}), response);
    expect(await marksSeenBy(host)).toEqual(["a"]);
  });

  test("holds neither a byte order mark nor what the model is not shown", async () => {
    const host = await started();
    await host.after(reading("a.csv"), { type: "text", file: { content: "\uFEFFname" } });
    await host.after(toolUse("Edit", { file_path: "/a" }), { filePath: "/a", originalFile: hidden("a") });
    expect(await marksSeenBy(host)).toEqual([]);
  });

  test("counts if only its batch reports it", async () => {
    const host = await started();
    const calls = [{ tool_name: "Read", tool_input: {}, tool_use_id: "t", tool_response: hidden("a") }];
    await host.send("PostToolBatch", { tool_calls: calls });
    expect(await marksSeenBy(host)).toEqual(["a"]);
  });
});

describe("the transcript", () => {
  test("joins parallel results, though they fork the chain", async () => {
    const host = await started();
    const [first, second] = [reading("a"), reading("b")];
    const parents = [host.transcript.call(first, "reply"), host.transcript.call(second, "reply")];
    host.transcript.last = parents[0];
    host.transcript.result(first.id, hidden("a"));
    host.transcript.last = parents[1];
    host.transcript.result(second.id, hidden("b"));
    await host.prompt("Go on");
    expect(await marksSeenBy(host)).toEqual(["a", "b"]);
  });

  test.for([
    { type: "file", filename: "/a", content: { type: "text", file: { content: hidden("a") } } },
    { type: "nested_memory", path: "/src/CLAUDE.md", content: { content: hidden("a") } },
    { type: "instructions", files: [{ path: "/CLAUDE.md", content: hidden("a") }] },
    { type: "edited_text_file", filename: "/a", snippet: hidden("a") },
    { type: "queued_command", prompt: hidden("a") },
    { type: "of a later version", anything: [hidden("a")] },
  ])("brings in an attachment of type $type", async (attachment) => {
    const host = await started();
    host.transcript.write({ type: "attachment", attachment });
    expect(await marksSeenBy(host)).toEqual(["a"]);
  });

  test("loses nothing to unknown records, repeats, missing parents or cycles", async () => {
    const host = await started();
    host.transcript.user(hidden("a"), { isMeta: true });
    const records = [
      { type: "summary" },
      { type: "novel", uuid: "x", parentUuid: "y" },
      { type: "progress", uuid: "y", parentUuid: "x" },
      { type: "user", uuid: "z", parentUuid: "lost", message: { content: "Go on" } },
      { type: "user", uuid: "w", parentUuid: "y", message: null },
      7,
    ];
    appendFileSync(
      host.transcript.file,
      [...records, ...records].map((each) => `${JSON.stringify(each)}\n`).join(""),
    );
    expect(await marksSeenBy(host)).toEqual(["a"]);
  });

  test("adds no message when a new daemon reads it again", async () => {
    const host = await started();
    await host.read("a", "plain");
    await (await host.launch()).finish();
    host.transcript.compact();
    await host.send("PostToolBatch");
    const { length } = stored(host);
    await sandbox.killDaemon();
    await host.send("PostToolBatch");
    expect(stored(host)).toHaveLength(length);
  });

  test("of a fork carries the taint, also from before a compaction", async () => {
    const host = await started();
    await host.read("a", hidden("a"));
    const [whole, compacted] = [new Host(sandbox), new Host(sandbox)];
    copyFileSync(host.transcript.file, whole.transcript.file);
    const boundary = { type: "system", subtype: "compact_boundary", parentUuid: null };
    const messageUuid = host.transcript.write(boundary);
    compacted.transcript.write({ ...boundary, forkedFrom: { sessionId: host.session, messageUuid } });
    expect([await marksSeenBy(whole), await marksSeenBy(compacted)]).toEqual([["a"], ["a"]]);
  });

  test("of a fork must be written before a call can pass", async () => {
    const [host, fork] = [await started(), new Host(sandbox)];
    await host.read("a", hidden("a"));
    await fork.send("SessionStart", { source: "fork" });
    expect(await fork.before(reading("b"))).toMatchObject({
      decision: "failed",
      reason: expect.stringContaining("Repeat"),
    });
    copyFileSync(host.transcript.file, fork.transcript.file);
    expect(await marksSeenBy(fork)).toEqual(["a"]);
  });

  test("keeps, after a rewind, what the hooks have reported since", async () => {
    const host = await started();
    const earlier = host.transcript.last;
    await host.prompt("Read a");
    await host.read("a", hidden("a"));
    host.transcript.last = earlier;
    host.transcript.lags = true;
    await host.prompt("Read b instead");
    const use = reading("b");
    await host.after(use, hidden("b"));
    host.transcript.catchUp();
    await host.send("UserPromptSubmit", { prompt: "Go on" });
    expect(await marksSeenBy(host)).toEqual(["b"]);
  });
});

test("a file attached with @ counts before the transcript has it, and once after", async () => {
  const host = new Host(sandbox);
  const filename = sandbox.write("my notes.md", `${hidden("a")}\r\n`);
  await host.prompt('Mail me@example.com about @"my notes.md", not @missing.');
  expect(await marksSeenBy(host)).toEqual(["a"]);
  const content = { type: "text", file: { content: `${hidden("a")}\n` } };
  host.transcript.write({ type: "attachment", attachment: { type: "file", filename, content } });
  expect(await marksSeenBy(host)).toEqual(["a"]);
});

test("CLAUDE.md counts even if the transcript never records it", async () => {
  const cwd = join(sandbox.root, "other");
  sandbox.write(join(cwd, "CLAUDE.md"), hidden("a"));
  expect(await marksSeenBy(await started({ cwd }))).toEqual(["a"]);
});

describe("a sub-agent", () => {
  test("descends from what its parent had read, and not from what it reads later", async () => {
    const parent = await started();
    const early = await parent.launch();
    await parent.read("a", hidden("a"));
    const late = await parent.launch();
    expect([await marksSeenBy(early), await marksSeenBy(late)]).toEqual([[], ["(not shown)"]]);
  });

  test("taints its parent through a sub-agent of its own", async () => {
    const parent = await started();
    const child = await parent.launch();
    const grandchild = await child.launch();
    await grandchild.read("a", hidden("a"));
    await grandchild.finish();
    expect(await marksSeenBy(parent)).toEqual([]);
    await child.finish();
    expect(await marksSeenBy(parent)).toEqual(["a"]);
  });

  test("in the foreground taints its parent, known by hooks alone", async () => {
    const parent = new Host(sandbox);
    const use = toolUse("Agent", { prompt: "Look" });
    await parent.before(use);
    await new Host(sandbox, { session: parent.session, agent: "helper" }).after(reading("a"), hidden("a"));
    expect(await marksSeenBy(parent)).toEqual([]);
    await parent.after(use, "Nothing of note");
    expect(await marksSeenBy(parent)).toEqual(["a"]);
  });

  test("taints a parent that reads its output file before it is done", async () => {
    const parent = await started();
    const child = await parent.launch();
    await child.read("a", hidden("a"));
    await parent.call("Read", { file_path: child.transcript.file }, "escaped text");
    expect(await marksSeenBy(parent)).toEqual(["a"]);
  });
});
