import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { databaseUrl, emptySchema } from "../adapters/postgres/testing/database.ts";
import { deskFolder } from "../runtime/testing/desk.ts";
import { project } from "./testing/project.ts";

const stored = readFileSync(join(deskFolder, "version-1.jsonl"), "utf8");

test("prints a file store's session without its torn end, and leaves the store alone", async () => {
  const torn = `${stored}{"type":"mess`;
  const { sasy, read } = project({ "store/run.jsonl": torn });
  expect(await sasy("export", "run", "--from", "store")).toEqual({
    status: 0,
    stdout: stored,
    stderr: expect.stringContaining("left out a torn write"),
  });
  expect(read("store/run.jsonl")).toBe(torn);
});

test("writes a file that `sasy test` passes", async () => {
  const { sasy } = project({ "store/007.jsonl": stored });
  const { stdout } = await sasy("export", "007", "--from", "store", "-o", "out.jsonl", "--json");
  expect(JSON.parse(stdout)).toEqual({
    session: "007",
    file: "out.jsonl",
    lines: stored.split("\n").length - 1,
  });
  expect(await sasy("test", join(deskFolder, "policy.dl"), "out.jsonl")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(" passed, 0 failed"),
  });
});

test.each([
  ["absent", "the store holds no session `absent`"],
  ["damaged", "line 3: it is not JSON"],
])("a session that is %s gives status 2, and leaves the output as it was", async (id, problem) => {
  const { sasy, read } = project({ "store/damaged.jsonl": '{"type":"session"}\n\n{\n', "out.jsonl": "old" });
  expect(await sasy("export", id, "--from", "store", "-o", "out.jsonl")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(problem),
  });
  expect(read("out.jsonl")).toBe("old");
});

test.skipIf(!databaseUrl)("writes a PostgreSQL session line for line", async () => {
  const { pool, url } = await emptySchema();
  await pool.query(readFileSync(join(deskFolder, "version-1.sql"), "utf8"));
  const { sasy, read } = project();
  expect((await sasy("export", "version-1", "--from", url, "-o", "out.jsonl")).status).toBe(0);
  expect(read("out.jsonl")).toBe(stored);
});
