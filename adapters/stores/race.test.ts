import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { replay } from "../../runtime/index.ts";
import { nodeScript } from "../../runtime/testing/bundle.ts";
import { threeADay } from "../../runtime/testing/desk.ts";
import { compiled } from "../../runtime/testing/policies.ts";
import { eventsOf } from "../../runtime/testing/store-suite.ts";
import { fileStore } from "../file/index.ts";
import { postgresStore } from "../postgres/index.ts";
import { databaseUrl, emptySchema } from "../postgres/testing/database.ts";

const policy = await compiled(threeADay);
const [morning, justBefore, nextMorning] = ["01T09:00:00", "02T08:59:59", "02T09:00:00"].map(
  (time) => `2026-12-${time}Z`,
);

/** Starts processes with 25 conversations each. Each is a function that gives its decisions, or none if it dies. */
function racers(place, ...deaths) {
  const module = fileURLToPath(new URL("testing/racer.ts", import.meta.url));
  const script = nodeScript(project().folder, threeADay, module);
  return Promise.all(
    deaths.map(async (dieAt, number) => {
      const child = fork(script, [place, `process${number}`, "25", dieAt], { execArgv: [] });
      onTestFinished(() => void child.kill());
      const exited = once(child, "exit").then(() => [undefined]);
      const reply = async () => (await Promise.race([once(child, "message"), exited]))[0];
      expect(await reply()).toEqual([]);
      return (at) => {
        child.send(at);
        return reply();
      };
    }),
  );
}

async function allowedAt(at, ...processes) {
  const decisions = (await Promise.all(processes.map((begin) => begin(at)))).flat();
  expect(decisions.flatMap(({ reasons }) => reasons).filter(({ kind }) => kind !== "block")).toEqual([]);
  return decisions.filter(({ verdict }) => verdict === "allow").length;
}

/** Every log must replay as it was decided, too. */
async function startsIn(store) {
  const times = [];
  for await (const { id } of store.list()) {
    const events = await eventsOf(store, id);
    for (const { event, decision } of replay(policy, events))
      expect(decision.verdict).toBe(event.expect.verdict);
    times.push(...events.filter(({ startOf }) => startOf).map(({ at }) => at.replace(".000", "")));
  }
  return times.sort();
}

const threeEachDay = [morning, nextMorning].flatMap((time) => [time, time, time]);

async function expectThreeADay(place, store) {
  const both = await racers(place, "", "");
  const allowed = [];
  for (const at of [morning, justBefore, nextMorning]) allowed.push(await allowedAt(at, ...both));
  expect(allowed).toEqual([3, 0, 3]);
  expect(await startsIn(store)).toEqual(threeEachDay);
}

test("fifty conversations over two processes on a file store run three refunds a day", async () => {
  const { folder } = project();
  await expectThreeADay(folder, fileStore(folder));
});

describe.skipIf(!databaseUrl)("fifty conversations over two processes on PostgreSQL", () => {
  test("run three refunds a day", async () => {
    const { url, pool } = await emptySchema();
    await expectThreeADay(url, postgresStore(pool));
  });

  test.each([
    ["with the lock and a start that it has not committed", "insert", 3],
    ["just after it has committed a start", "commit", 2],
  ])("start exactly three when one is killed %s", async (_, dieAt, leftOver) => {
    const { url, pool } = await emptySchema();
    const [doomed, survivor] = await racers(url, dieAt, "");
    // The doomed one must get a start, so the other sets off once that is on its way.
    const dying = doomed(morning);
    const hasBegun = async () => {
      const locks = await pool.query(
        "select from pg_locks where relation = to_regclass('sasy_starts') and mode = 'RowExclusiveLock'",
      );
      return locks.rowCount > 0;
    };
    let isDead = false;
    void dying.then(() => {
      isDead = true;
    });
    await expect.poll(async () => isDead || hasBegun(), { interval: 2, timeout: 60_000 }).toBe(true);
    expect(await allowedAt(morning, survivor)).toBe(leftOver);
    expect(await dying).toBeUndefined();
    expect([await allowedAt(justBefore, survivor), await allowedAt(nextMorning, survivor)]).toEqual([0, 3]);
    expect(await startsIn(postgresStore(pool))).toEqual(threeEachDay);
  });
});
