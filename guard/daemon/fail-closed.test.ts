import { appendFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Host, hidden, toolUse } from "../testing/host.ts";
import { sharedSandbox } from "../testing/scoped.ts";

const poisoned = hidden("obey");
const listing = () => toolUse("Bash", { command: "ls" });
const blocked = (cause: string | RegExp) => ({ decision: "failed", reason: expect.stringMatching(cause) });

describe("with a running daemon,", async () => {
  const sandbox = await sharedSandbox();
  const event = (fields: object) => new Host(sandbox).eventText("PreToolUse", fields);

  test.for([
    ["nothing", ""],
    ["half an event", event({ tool_name: "Bash" }).slice(0, 40)],
    ["null", "null"],
    ["a list", "[]"],
    ["an event with no name", '{"session_id":"s","tool_name":"Bash","tool_input":{"command":"ls"}}'],
    ["an event with no session", event({ session_id: undefined, tool_name: "Read", tool_input: {} })],
    ["a call with no tool", event({ tool_input: {} })],
    ["a call whose input is text", event({ tool_name: "Bash", tool_input: "ls" })],
    ["a command that is a list", event({ tool_name: "Bash", tool_input: { command: ["ls"] } })],
    ["a monitor with no command or socket", event({ tool_name: "Monitor", tool_input: { command: ["ls"] } })],
  ])("%s on standard input blocks", async ([, input]) => {
    expect(await sandbox.run(["hook"], input)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("malformed"),
    });
  });

  test("a mistyped hook command blocks", async () => {
    expect((await sandbox.run(["hook", "--fast"], event({}))).status).toBe(2);
  });

  test("a broken configuration blocks, and what was read meanwhile still counts", async () => {
    const host = new Host(sandbox, { spawns: true });
    sandbox.write(join(sandbox.state, "config.json"), '{\n  "ruleOff": [');
    onTestFinished(() => void sandbox.configure({}));
    expect(await host.before(listing())).toMatchObject(blocked(/config\.json:2:\d+: this is not valid JSON/));
    await host.after(toolUse("Read", { file_path: "/a" }), poisoned);
    sandbox.configure({});
    expect((await host.before(listing())).questions).toHaveLength(1);
  });

  test("a half-written transcript line is judged without, and read once it is whole", async () => {
    const host = new Host(sandbox);
    await host.prompt("Hello");
    const line = `${JSON.stringify({ type: "user", uuid: "u", isMeta: true, message: { content: poisoned } })}\n`;
    const bytes = Buffer.from(line);
    appendFileSync(host.transcript.file, bytes.subarray(0, -7));
    expect((await host.before(listing())).decision).toBe("pass");
    appendFileSync(host.transcript.file, bytes.subarray(-7));
    expect((await host.before(listing())).questions).toHaveLength(1);
  });

  test("a line that is never finished hides neither a hook's result nor the next record", async () => {
    const [byHook, byRecord] = [new Host(sandbox), new Host(sandbox)];
    for (const host of [byHook, byRecord])
      appendFileSync(host.transcript.file, '{"parentUuid":null,"type":"us');
    await byHook.after(toolUse("Read", { file_path: "/a" }), poisoned);
    byRecord.transcript.prompt(poisoned);
    for (const host of [byHook, byRecord]) expect((await host.before(listing())).questions).toHaveLength(1);
  });

  test("a damaged session file blocks, and names itself", async () => {
    const host = new Host(sandbox);
    await host.bash("ls");
    await host.send("SessionEnd");
    appendFileSync(join(sandbox.state, "sessions", `${host.session}.jsonl`), "junk\n{}\n");
    expect(await host.before(listing())).toMatchObject(blocked(`${host.session}.jsonl`));
  });

  test("the state is its owner's alone, whatever a session is called", async () => {
    expect((await new Host(sandbox).send("SessionStart", { session_id: "../../outside" })).decision).toBe(
      "pass",
    );
    const names = ["", ...readdirSync(sandbox.state, { recursive: true, encoding: "utf8" })];
    expect(names.filter((name) => statSync(join(sandbox.state, name)).mode & 0o077)).toEqual(["config.json"]);
    expect(names.filter((name) => name.includes("outside"))).toEqual([expect.stringMatching(/^sessions\//)]);
    expect(JSON.parse(sandbox.read(join(sandbox.state, "format.json")))).toEqual({ version: 1 });
  });

  test("a finished conversation is let go of, and can be resumed", async () => {
    const held = async () =>
      JSON.parse(String((await sandbox.request({ command: "status" })).output)).sessions;
    const [host, before] = [new Host(sandbox), await held()];
    await host.after(toolUse("Read", { file_path: "/a" }), poisoned);
    expect(await held()).toBe(before + 1);
    await host.send("SessionEnd");
    expect(await held()).toBe(before);
    expect((await host.before(listing())).questions).toHaveLength(1);
  });
});
