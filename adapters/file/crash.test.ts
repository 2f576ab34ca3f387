import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { openSession } from "../../runtime/index.ts";
import { nodeScript } from "../../runtime/testing/bundle.ts";
import { deskSource } from "../../runtime/testing/desk.ts";
import { compiled } from "../../runtime/testing/policies.ts";
import { opened } from "../../runtime/testing/store-suite.ts";
import { fileStore } from "./index.ts";

const desk = await compiled(deskSource);

function writers() {
  const { folder } = project();
  const script = nodeScript(folder, deskSource, fileURLToPath(new URL("testing/writer.ts", import.meta.url)));
  /** Resolves once the writer has printed `lines` lines. It prints its first before it opens the session. */
  async function start(id, round, lines) {
    const child = spawn(process.execPath, [script, folder, id, `${round}`], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const closed = once(child, "close");
    let output = "";
    await new Promise((resolve) => {
      child.on("close", resolve).stdout.on("data", (chunk) => {
        output += chunk;
        if (output.split("\n").length > lines) resolve();
      });
    });
    return async function kill() {
      child.kill("SIGKILL");
      expect(await closed).toEqual([null, "SIGKILL"]);
      return output
        .split("\n")
        .slice(1, -1)
        .map((line) => JSON.parse(line));
    };
  }
  return { store: fileStore(folder, { onNotice() {} }), start };
}

test("a live writer in another process keeps us out, and a dead one does not", async () => {
  const { store, start } = writers();
  const kill = await start("s", 0, 2);
  await expect(openSession(desk, store, "s")).rejects.toThrow("locked by another writer");
  const [{ ids }] = await kill();
  expect(await (await opened(desk, store)).has(ids[0])).toBe(true);
});

test("a writer killed at random moments 200 times loses nothing acknowledged", {
  timeout: 600_000,
}, async () => {
  const { store, start } = writers();
  const moments = fc.sample(fc.noBias(fc.tuple(fc.integer({ min: 1, max: 10 }), fc.nat(3))), {
    seed: 6,
    numRuns: 200,
  });
  let acknowledged = [];
  let total = 0;
  for (const [round, [lines, delay]] of moments.entries()) {
    // Five writers take each session over in turn, so that it stays short.
    const id = `${Math.floor(round / 5)}`;
    const kill = await start(id, round, lines);
    if (delay > 0) await sleep(delay);
    acknowledged.push(...(await kill()));
    // Every other writer finds the file as the last one left it.
    if (round % 5 === 0 || round % 5 === 2) continue;

    const session = await openSession(desk, store, id);
    const messages = await session.messages();
    const stored = new Set(messages.map((message) => message.id));
    expect(acknowledged.flatMap(({ ids = [] }) => ids).filter((each) => !stored.has(each))).toEqual([]);
    const count = (role) => messages.filter((message) => message.role === role).length;
    expect(count("assistant"), "a batch is whole or absent").toBe(count("tool"));
    await Promise.all(
      acknowledged.map(async ({ action, inputs, decision, refund }) => {
        if (action) expect(await session.check(action, inputs)).toEqual(decision);
        if (refund) expect((await session.check(refund, [])).verdict).toBe("deny");
      }),
    );
    await session.close();
    if (round % 5 === 4) {
      total += acknowledged.length;
      acknowledged = [];
      await store.delete(id);
    }
  }
  expect(total).toBeGreaterThan(600);
});
