import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openSession, StoreError } from "../../runtime/index.ts";
import { deskFolder, deskSource, publish, refund, secret, threeADay } from "../../runtime/testing/desk.ts";
import { compiled } from "../../runtime/testing/policies.ts";
import { expectFixtureSession, opened, storeFailure, storeSuite } from "../../runtime/testing/store-suite.ts";
import { productionSuite } from "../stores/testing/suite.ts";
import { postgresStore } from "./index.ts";
import { databaseUrl, emptySchema, poolFor } from "./testing/database.ts";

const desk = await compiled(deskSource);

test("a server that never answers fails the opening after the time-out", async () => {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const pool = poolFor(`postgres://sasy@127.0.0.1:${server.address().port}/postgres`);
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const opening = openSession(desk, postgresStore(pool, { timeoutMilliseconds: 50 }), "s");
  await expect(opening).rejects.toThrow(StoreError);
  await expect(opening).rejects.toThrow("did not answer within 50 ms");
});

describe.skipIf(!databaseUrl)("postgresStore", () => {
  storeSuite(desk, async () => postgresStore((await emptySchema()).pool));
  productionSuite(async () => postgresStore((await emptySchema()).pool));

  test.each([
    ["one session", () => "busy"],
    ["as many sessions", (at) => `busy-${at}`],
  ])("25 writers that wait for %s leave a pool of 10 to the others", async (_, idOf) => {
    const { pool, url } = await emptySchema();
    const patient = () => postgresStore(pool, { timeoutMilliseconds: 100_000 });
    const waiters = await Promise.all(
      Array.from({ length: 25 }, (_, at) => opened(desk, patient(), idOf(at))),
    );
    const holder = await poolFor(url).connect();
    await holder.query("begin; select from sasy_sessions for update");
    const waiting = waiters.map((session) => session.check(publish, []));
    const opening = opened(desk, patient(), idOf(0));
    const other = await opened(desk, postgresStore(pool), "other")
      .then((session) => session.check(publish, []))
      .finally(() => holder.query("rollback").then(() => holder.release()));
    expect(other.verdict).toBe("allow");
    expect((await Promise.all(waiting)).map(({ verdict }) => verdict)).toEqual(new Array(25).fill("allow"));
    await opening;
  });

  test("the tables are the current schema's own, though a later one on the path has some", async () => {
    const [mine, theirs] = [await emptySchema(), await emptySchema()];
    const limited = await compiled(threeADay);
    const other = await opened(limited, postgresStore(theirs.pool));
    for (const order of "123") await other.begin(refund(order), []);
    const address = new URL(mine.url);
    address.searchParams.set("options", `-csearch_path=${mine.schema},${theirs.schema}`);
    const notices = [];
    const store = postgresStore(poolFor(address.href), { onNotice: (notice) => notices.push(notice) });

    expect(await store.read("s")).toBeUndefined();
    await store.delete("s");
    expect(await store.erase({ principal: "local" })).toEqual([]);
    expect((await (await opened(limited, store)).begin(refund("4"), [])).verdict).toBe("allow");
    expect(await other.messages()).toHaveLength(3);
    expect(notices).toEqual([expect.stringContaining(`the sessions in ${theirs.schema}`)]);
  });

  test("the version 1 rows open", async () => {
    const { pool } = await emptySchema();
    await pool.query(readFileSync(join(deskFolder, "version-1.sql"), "utf8"));
    await expectFixtureSession(desk, postgresStore(pool));
  });

  test("a log of several pages is written and read in order", async () => {
    const store = postgresStore((await emptySchema()).pool);
    const batch = Array.from({ length: 25_000 }, (_, at) => ({ role: "user", text: `${at}` }));
    const ids = await (await opened(desk, store)).recordEvents(batch);
    expect((await (await opened(desk, store)).messages()).map(({ id }) => id)).toEqual(ids);
  });

  test("`delete` leaves no row", async () => {
    const { pool } = await emptySchema();
    const store = postgresStore(pool);
    await (await opened(desk, store)).record(secret);
    await store.delete("s");
    const { rows } = await pool.query("select log from sasy_events union select log from sasy_sessions");
    expect(rows).toEqual([]);
  });

  test("a check and its start are stored together or not at all", async () => {
    const { pool } = await emptySchema();
    const store = postgresStore(pool);
    const session = await opened(desk, store);
    await pool.query("alter table sasy_events add constraint no_start check (line not like '%startOf%')");
    expect(await session.begin(refund("7"), [])).toMatchObject(storeFailure("no_start"));
    expect(await store.read("s")).toHaveLength(1);
    await pool.query("alter table sasy_events drop constraint no_start");
    expect((await session.begin(refund("7"), [])).verdict).toBe("allow");
  });

  test("a writer that holds the session too long denies the others", async () => {
    const { pool } = await emptySchema();
    const session = await opened(desk, postgresStore(pool, { timeoutMilliseconds: 2000 }));
    const holder = await pool.connect();
    await holder.query("begin; select from sasy_sessions for update");
    const decision = await session.check(publish, []);
    await holder.query("rollback");
    holder.release();
    expect(decision).toMatchObject(storeFailure("store failed"));
    expect((await session.check(publish, [])).verdict).toBe("allow");
  });

  test("a connection that broke in the pool is replaced", async () => {
    const { pool, url } = await emptySchema();
    const session = await opened(desk, postgresStore(pool));
    const [{ pid }] = (await pool.query("select pg_backend_pid() as pid")).rows;
    // In another process and waited for, so that the pool has had no turn to notice.
    const script = `const client = new (require("pg").Client)(process.argv[1]);
      client.connect().then(() => client.query("select pg_terminate_backend(${pid}, 60000)")).then(() => client.end());`;
    execFileSync(process.execPath, ["-e", script, url], { cwd: deskFolder });
    expect((await session.check(publish, [])).verdict).toBe("allow");
  });

  test.each([
    ["a missing row", "delete from sasy_events where position = 2", "missing from the log"],
    ["a missing last row", "delete from sasy_events where position = 3", "missing from the log"],
    ["a damaged row", "update sasy_events set line = '{' where position = 2", ":2: this line is not JSON"],
  ])("%s is an error, never a shorter history", async (_, damage, problem) => {
    const { pool } = await emptySchema();
    const store = postgresStore(pool);
    await (await opened(desk, store)).recordEvents([secret, { role: "user" }]);
    await pool.query(damage);
    await expect(openSession(desk, store, "s")).rejects.toThrow(problem);
  });

  test("a replica denies once the database has gone back in time, though the log has grown again", async () => {
    const { pool } = await emptySchema();
    const store = postgresStore(pool);
    const session = await opened(desk, store);
    await session.record(secret);
    await pool.query("delete from sasy_events where position = 2; update sasy_sessions set length = 1");
    expect(await session.check(publish, [])).toMatchObject(storeFailure("lost or changed line 2"));
    await (await opened(desk, store)).record({ role: "user" });
    expect(await session.check(publish, [])).toMatchObject(storeFailure("lost or changed line 2"));
  });
});
