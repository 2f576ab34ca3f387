// Runs the first release, taken from this repository's history, beside this one.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { openSession } from "../../runtime/index.ts";
import { deskSource, publish, refund, secret, threeADay, wire } from "../../runtime/testing/desk.ts";
import { compiled, messagesOf } from "../../runtime/testing/policies.ts";
import { eventsOf, opened } from "../../runtime/testing/store-suite.ts";
import { projectRoot } from "../../testing/paths.ts";
import { fileStore } from "../file/index.ts";
import { postgresStore } from "../postgres/index.ts";
import { databaseUrl, emptySchema } from "../postgres/testing/database.ts";

const release = "3b9ddf1";
const hasHistory = spawnSync("git", ["cat-file", "-e", release], { cwd: projectRoot }).status === 0;
const desk = await compiled(deskSource);
const large = { tool: "write", args: { text: "x".repeat(100_000) } };

describe.skipIf(!hasHistory)("the first release", () => {
  const old = {};
  let folder = "";
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "sasy-released-"));
    const folders = ["package.json", "runtime", "adapters", "compiler", "grammar", "stdlib"];
    const archive = execFileSync("git", ["archive", release, ...folders], {
      cwd: projectRoot,
      maxBuffer: 2 ** 28,
    });
    execFileSync("tar", ["-x"], { cwd: folder, input: archive });
    symlinkSync(join(projectRoot, "node_modules"), join(folder, "node_modules"), "junction");
    const modules = [
      "runtime/index",
      "runtime/testing/policies",
      "adapters/file/index",
      "adapters/postgres/index",
    ];
    Object.assign(old, ...(await Promise.all(modules.map((name) => import(join(folder, `${name}.ts`))))));
    old.desk = await old.compiled(deskSource);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  /** Each takes the session from the other, as `as` arranges, and must see all that the other did. */
  async function takeTurns(asOld, asNew) {
    const draft = await asOld(async (session) =>
      session.record({ role: "assistant", inputs: [await session.record(secret)] }),
    );
    const question = await asNew(async (session) => {
      expect(messagesOf(await session.check({ ...publish, at: "2026-12-01" }, [draft]))).toEqual([
        "This draws on a secret",
      ]);
      await session.begin(refund("7"), [draft]);
      return (await session.begin(wire, [draft])).id;
    });
    await asOld(async (session) => {
      expect(messagesOf(await session.begin(refund("7"), [draft]))).toEqual(["This order has been refunded"]);
      await session.answer(question, { approved: true });
      await session.begin(large, [draft]);
    });
    await asNew(async (session) => {
      expect((await session.begin(wire, [draft])).verdict).toBe("allow");
      expect((await session.messages()).map(({ startOf }) => startOf?.tool)).toEqual([
        undefined,
        undefined,
        "refund",
        "write",
        "wire",
      ]);
    });
    await asOld(async (session) => expect((await session.begin(wire, [draft])).verdict).toBe("ask"));
  }

  test("and this one take turns with a session file", async () => {
    const { folder } = project();
    const using = (open) => async (work) => {
      const session = await open();
      return work(session).finally(() => session.close());
    };
    await takeTurns(
      using(() => old.openSession(old.desk, old.fileStore(folder), "s")),
      using(() => openSession(desk, fileStore(folder), "s")),
    );
  });

  test("reads a log with times, shared starts and settings, and refuses one with a repeated text", async () => {
    const { folder } = project();
    const store = fileStore(folder);
    const limited = await compiled(threeADay);
    await (await opened(limited, store, "other")).begin(refund("1"), []);
    const session = await opened(limited, store, "s", { settings: { limit: 1 } });
    await session.update({ settings: { limit: 2 } });
    await session.begin(refund("2"), []);
    expect([...old.replay(old.desk, await eventsOf(old.fileStore(folder)))]).toHaveLength(1);

    await session.begin(large, []);
    const raw = await eventsOf(old.fileStore(folder));
    expect(() => [...old.replay(old.desk, raw)]).toThrow("unknown field `repeats`");
    expect([...old.replay(old.desk, await eventsOf(store))]).toHaveLength(2);
  });

  test.skipIf(!databaseUrl)(
    "shares an open session in PostgreSQL with this one, which lists and erases it",
    async () => {
      const { pool } = await emptySchema();
      const before = await old.openSession(old.desk, old.postgresStore(pool), "s");
      const store = postgresStore(pool);
      const after = await opened(desk, store);
      await takeTurns(
        (work) => work(before),
        (work) => work(after),
      );
      await after.begin(large, []);
      expect(await before.messages()).toEqual(await after.messages());
      expect(await store.erase({ principal: "local", before: new Date(Date.now() + 60_000) })).toEqual(["s"]);
    },
  );
});
