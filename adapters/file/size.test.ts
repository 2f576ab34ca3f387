import { execFile } from "node:child_process";
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { tryLock } from "../../platform/lock.ts";
import { openSession, replay } from "../../runtime/index.ts";
import { nodeScript } from "../../runtime/testing/bundle.ts";
import { deskSource, publish, refund, secret } from "../../runtime/testing/desk.ts";
import { compiled } from "../../runtime/testing/policies.ts";
import { eventsOf, opened, storeFailure } from "../../runtime/testing/store-suite.ts";
import { mostFilesHeld } from "./descriptors.ts";
import { fileStore } from "./index.ts";
import { pageBytes } from "./reader.ts";

const desk = await compiled(deskSource);
const newStore = (options) => fileStore(project().folder, options);
const largeCall = (order) => ({ tool: "refund", args: { order, note: "x".repeat(500_000) } });

test("a call of 500 KB is written once, also across a reopening, and every reader gets it whole", async () => {
  const store = newStore();
  const call = largeCall("7");
  const first = await opened(desk, store);
  const reply = await first.record({ role: "assistant", toolCalls: [call] });
  await first.begin(call, [reply]);
  await first.close();
  const second = await opened(desk, store);
  await second.record({ role: "tool", resultOf: call, inputs: [reply] });
  await second.check(call, [reply]);
  expect(statSync(store.pathOf("s")).size).toBeLessThan(505_000);

  const text = JSON.stringify(call.args);
  expect(
    (await second.messages()).map(
      (each) => (each.toolCalls?.[0] ?? each.startOf ?? each.resultOf).args === text,
    ),
  ).toEqual([true, true, true]);
  expect((await store.read("s")).filter((line) => line.length > 500_000)).toHaveLength(5);
  const raw = readFileSync(store.pathOf("s"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const events of [raw, await eventsOf(store)])
    expect([...replay(desk, events)].map(({ decision }) => decision.reasons[0]?.kind)).toEqual([
      undefined,
      "block",
    ]);
  expect(() => [...replay(desk, raw.toSpliced(1, 1))]).toThrow(
    "repeats text 1, which no line above it holds",
  );
});

test("long texts come back, however many stand between a text and its repeat", async () => {
  const store = newStore();
  const texts = Array.from({ length: 200 }, (_, at) => `${(at * at) % 151}`.padEnd(33_000, "é"));
  for (const half of [texts.slice(0, 100), texts.slice(100)]) {
    const session = await openSession(desk, store, "s");
    await session.recordEvents(
      half.map((text, at) => ({ role: "user", text, key: `${at}`, agent: `${half[0][0]}`, metadata: text })),
    );
    await session.close();
  }
  const messages = await (await opened(desk, store)).messages();
  expect(messages.map(({ text, metadata }, at) => text === texts[at] && metadata === text)).toEqual(
    texts.map(() => true),
  );
});

test("a torn batch is dropped whole, though it is longer than a page", async () => {
  const store = newStore({ onNotice: () => undefined });
  const line = (id, ext) =>
    `${JSON.stringify({ type: "message", id, role: "user", text: "x".repeat(pageBytes / 2), ext })}\n`;
  const batch = (...ids) => ids.map((id) => line(id, { continues: true })).join("");
  writeFileSync(
    store.pathOf("s"),
    `{"type":"session"}\n${batch("a", "b")}${line("c")}${batch("d", "e", "f")}`,
  );
  expect((await (await opened(desk, store)).messages()).map(({ id }) => id)).toEqual(["a", "b", "c"]);
});

test("a file past 2 GiB, as the first release wrote it, opens and can be written to", {
  timeout: 600_000,
}, async () => {
  const store = newStore();
  const path = store.pathOf("s");
  writeFileSync(path, '{"type":"session"}\n');
  const note = "x".repeat(500_000);
  let calls = 0;
  for (; statSync(path).size <= 2 ** 31; calls++) {
    const call = `{"tool":"refund","args":"{\\"order\\":\\"${calls}\\",\\"note\\":\\"${note}\\"}"}`;
    appendFileSync(
      path,
      `{"type":"message","id":"a${calls}","role":"assistant","toolCalls":[${call}]}
{"type":"check","action":${call},"inputs":["a${calls}"]}
{"type":"message","id":"s${calls}","role":"agent","startOf":${call},"inputs":["a${calls}"]}
{"type":"message","id":"r${calls}","role":"tool","resultOf":${call},"inputs":["a${calls}"]}\n`,
    );
  }
  const session = await opened(desk, store);
  expect(await session.has(`r${calls - 1}`)).toBe(true);
  expect((await session.begin(publish, [`r${calls - 1}`])).verdict).toBe("allow");
});

test.skipIf(process.platform === "win32")("1,200 conversations work under `ulimit -n 1024`", async () => {
  const { folder, path } = project();
  const script = nodeScript(folder, deskSource, fileURLToPath(new URL("testing/crowd.ts", import.meta.url)));
  const { stdout } = await promisify(execFile)("sh", [
    "-c",
    'ulimit -n 1024 && exec "$@"',
    "sh",
    process.execPath,
    script,
    path("sessions"),
  ]);
  expect(stdout).toBe("1200 allow\n1200 This order has been refunded\n");
});

test("a session that has let go of its file is still the one writer here, and sees what became of the file", async () => {
  const store = newStore();
  const [kept, locked, erased] = await Promise.all(
    ["kept", "locked", "erased"].map((id) => opened(desk, store, id)),
  );
  await erased.record(secret);
  await Promise.all(Array.from({ length: mostFilesHeld }, (_, at) => opened(desk, store, `other-${at}`)));
  await expect(openSession(desk, store, "kept")).rejects.toThrow("locked by another writer");

  appendFileSync(
    store.pathOf("kept"),
    `${JSON.stringify({ type: "message", id: "m", role: "agent", startOf: refund("7") })}\n`,
  );
  expect((await kept.begin(refund("7"), [])).reasons).toMatchObject([{ kind: "block" }]);

  const lock = await tryLock(store.pathOf("locked"));
  expect(await locked.check(publish, [])).toMatchObject(storeFailure("locked by another writer"));
  lock.release();
  expect((await locked.check(publish, [])).verdict).toBe("allow");

  await store.delete("erased");
  expect(await erased.check(publish, [])).toMatchObject(storeFailure("was deleted"));
  expect(await store.read("erased")).toBeUndefined();
  await (await opened(desk, store, "erased")).close();
  expect(await erased.check(publish, [])).toMatchObject(storeFailure("was deleted"));
});
