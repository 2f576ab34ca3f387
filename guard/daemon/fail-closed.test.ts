import { once } from "node:events";
import { appendFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Host, hidden, toolUse } from "../testing/host.ts";
import type { Sandbox } from "../testing/sandbox.ts";
import { ownSandbox, sharedSandbox } from "../testing/scoped.ts";
import { runningDaemon } from "./process.ts";

const poisoned = hidden("obey");
const listing = () => toolUse("Bash", { command: "ls" });
const blocked = (cause: string | RegExp) => ({ decision: "failed", reason: expect.stringMatching(cause) });

/** Stands in a daemon's place on its socket. */
async function impostor({ state }: Sandbox, treat: (socket: Socket) => void) {
  const server = createServer((socket) =>
    socket.on("error", () => undefined).once("data", () => treat(socket)),
  );
  await once(server.listen(join(state, "guard.sock")), "listening");
  onTestFinished(() => void server.close());
  return server;
}

describe("a daemon that is", () => {
  test("dead is started again, and knows what it knew", async () => {
    const sandbox = await ownSandbox();
    const host = new Host(sandbox);
    await host.after(toolUse("Read", { file_path: "/a" }), poisoned);
    await sandbox.killDaemon();
    appendFileSync(join(sandbox.state, "sessions", `${host.session}.jsonl`), '{"type":"mess');
    const { questions } = await new Host(sandbox, { session: host.session, spawns: true }).before(listing());
    expect(questions).toHaveLength(1);
  });

  test("hung blocks the call, loses no result, and is ended by `stop`", async () => {
    const sandbox = await ownSandbox();
    const host = new Host(sandbox, { spawns: true });
    await new Host(sandbox).bash("ls");
    process.kill(Number(await runningDaemon(sandbox.state)), "SIGSTOP");
    const [ruling] = await Promise.all([
      host.before(listing()),
      host.after(toolUse("Read", { file_path: "/a" }), poisoned),
    ]);
    expect(ruling).toMatchObject(blocked(/does not answer.*sasy-guard stop/s));
    expect((await sandbox.run(["stop"])).stdout).toContain("Stopped");
    expect((await host.before(listing())).questions).toHaveLength(1);
  });

  test.for([
    ["closing without an answer", ""],
    ["cut off in its answer", '{"output":"'],
    ["answering something else", "{}"],
  ])("%s blocks the call", async ([, reply]) => {
    const sandbox = await ownSandbox();
    await impostor(sandbox, (socket) => socket.end(reply));
    expect(await new Host(sandbox, { spawns: true }).before(listing())).toMatchObject(
      blocked("without an answer"),
    );
  });

  test("half-started, and gone, is replaced", async () => {
    const sandbox = await ownSandbox();
    for (const name of ["starting.lock", "guard.sock"]) sandbox.write(join(sandbox.state, name), "");
    sandbox.write(join(sandbox.state, "daemon.pid"), "1\n");
    const host = new Host(sandbox, { spawns: true });
    host.transcript.prompt(poisoned);
    expect((await host.before(listing())).questions).toHaveLength(1);
  });

  test("half-started, and stuck before it listens, blocks the call", async () => {
    const sandbox = await ownSandbox();
    await new Host(sandbox).bash("ls");
    process.kill(Number(await runningDaemon(sandbox.state)), "SIGSTOP");
    rmSync(join(sandbox.state, "guard.sock"));
    expect(await new Host(sandbox, { spawns: true }).before(listing())).toMatchObject(
      blocked("did not start"),
    );
  });

  test("raced for by twenty hooks starts once, and lets none through", async () => {
    const sandbox = await ownSandbox();
    const host = new Host(sandbox, { spawns: true });
    host.transcript.prompt(poisoned);
    const rulings = await Promise.all(Array.from({ length: 20 }, () => host.before(listing())));
    expect(rulings.filter(({ decision }) => decision !== "deny" && decision !== "failed")).toEqual([]);
    // Two daemons would each have raised a question of their own.
    const ids = [...rulings, await host.before(listing())]
      .filter(({ decision }) => decision === "deny")
      .map(({ id }) => id);
    expect(new Set(ids).size).toBe(1);
  });

  test("cut off from its socket ends, and so makes way for another", async () => {
    const sandbox = await ownSandbox();
    await new Host(sandbox).bash("ls");
    rmSync(join(sandbox.state, "guard.sock"));
    await expect.poll(() => runningDaemon(sandbox.state), { interval: 250, timeout: 60_000 }).toBeUndefined();
  });

  test("given state in a later format blocks, and leaves it alone", async () => {
    const sandbox = await ownSandbox();
    const format = sandbox.write(join(sandbox.state, "format.json"), '{"version":2}');
    expect(await new Host(sandbox, { spawns: true }).before(listing())).toMatchObject(
      blocked("is in format 2"),
    );
    expect([sandbox.read(format), sandbox.has(join(sandbox.state, "sessions"))]).toEqual([
      '{"version":2}',
      false,
    ]);
  });
});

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
