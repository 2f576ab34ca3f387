import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "../../platform/lock.ts";
import { stateFiles } from "../core/protocol.ts";

/** The daemon holds a lock on the file that names it, so the ID is never that of some later process. */
export async function runningDaemon(home: string): Promise<number | undefined> {
  const file = join(home, stateFiles.daemonId);
  if (!existsSync(file)) return undefined;
  const lock = await tryLock(file);
  lock?.release();
  return lock ? undefined : Number(readFileSync(file, "utf8")) || undefined;
}
