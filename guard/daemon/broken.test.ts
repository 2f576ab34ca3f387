// Kills, stops and races daemons, and waits out the hook's deadlines.
import { once } from "node:events";
import { appendFileSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Host, hidden, toolUse } from "../testing/host.ts";
import type { Sandbox } from "../testing/sandbox.ts";
import { ownSandbox } from "../testing/scoped.ts";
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
