import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { globSync } from "tinyglobby";
import { onTestFinished } from "vitest";

/** The folder of PostgreSQL's server programs, which Debian keeps off the PATH. */
export const serverPrograms = [
  ...globSync("*/bin", {
    cwd: "/usr/lib/postgresql",
    absolute: true,
    onlyDirectories: true,
    expandDirectories: false,
  }),
  ...(process.env.PATH ?? "").split(delimiter),
].find((folder) => ["initdb", "pg_ctl", "postgres"].every((program) => existsSync(join(folder, program))));

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A server of the running test's own on loopback, which it may stop and start. */
export async function startCluster() {
  const folder = mkdtempSync(join(tmpdir(), "sasy-postgres-"));
  // PostgreSQL refuses to run as root.
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
  const user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const run = (program: string, ...args: string[]) =>
    void execFileSync(join(serverPrograms, program), ["-D", "data", ...args], {
      cwd: folder,
      stdio: "pipe",
      ...user,
    });

  const port = await freePort();
  // With a default that loses the latest commits in a crash, so that only the store's own setting keeps them.
  const settings = `-p ${port} -h 127.0.0.1 -k '' -c synchronous_commit=off -c wal_writer_delay=10s`;
  const start = () => run("pg_ctl", "start", "--wait", "--log=log", "-o", settings);
  const stop = (mode: "fast" | "immediate") => run("pg_ctl", "stop", "--wait", "--mode", mode);
  onTestFinished(() => {
    if (existsSync(join(folder, "data", "postmaster.pid"))) stop("immediate");
    rmSync(folder, { recursive: true });
  });
  run("initdb", "--no-sync", "--auth=trust", "--username=sasy", "--encoding=UTF8", "--no-locale");
  start();
  return { url: `postgres://sasy@127.0.0.1:${port}/postgres`, start, stop };
}
