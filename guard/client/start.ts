import { closeSync, mkdirSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deadlines, type Reply, type Request, stateFiles } from "../core/protocol.ts";
import { ask } from "./connection.ts";

/** A daemon listens before it loads anything, so a lock this old was left by one that never will. */
const staleLockMilliseconds = 4_000;

/** Sends the request, first starting the daemon in `daemonFile` if none listens. */
export async function askOrStart(home: string, daemonFile: string, request: Request): Promise<Reply> {
  const giveUpAt = Date.now() + deadlines.silenceMilliseconds;
  for (;;) {
    const reply = await ask(home, request);
    if (reply) return reply;
    if (Date.now() > giveUpAt) {
      throw new Error(`the daemon did not start (see ${join(home, stateFiles.daemonLog)})`);
    }
    mkdirSync(home, { recursive: true, mode: 0o700 });
    if (takeStartLock(join(home, stateFiles.startLock))) start(home, daemonFile);
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}

/** Of the hooks that race to start a daemon, one gets the lock. The daemon removes it. */
function takeStartLock(file: string): boolean {
  const taken = statSync(file, { throwIfNoEntry: false });
  if (taken && Math.abs(Date.now() - taken.mtimeMs) > staleLockMilliseconds) rmSync(file, { force: true });
  try {
    writeFileSync(file, "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function start(home: string, daemonFile: string): void {
  const log = openSync(join(home, stateFiles.daemonLog), "a", 0o600);
  process
    .getBuiltinModule("node:child_process")
    .spawn(process.execPath, ["--expose-gc", daemonFile, home], {
      cwd: home,
      detached: true,
      stdio: ["ignore", log, log],
    })
    .unref();
  closeSync(log);
}
