import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { mkdir, open, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { glob } from "tinyglobby";
import type { Records } from "./records.ts";

/** One file for each record. */
export function folderRecords(root: string): Records {
  const fileOf = (key: string): string => join(root, `${key}.json`);
  return {
    get: async (key) => read(fileOf(key)),

    async swap(key, expected, next) {
      const file = fileOf(key);
      const draft = `${file}.${randomUUID()}`;
      const firstCreated = await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      if (next !== undefined) await writeFile(draft, next, { mode: 0o600, flush: true });
      // Nothing is awaited between the comparison and the change.
      if (read(file) !== expected) {
        await rm(draft, { force: true });
        return false;
      }
      if (next === undefined) rmSync(file, { force: true });
      else renameSync(draft, file);
      await flushFolders(dirname(file), dirname(firstCreated ?? file));
      return true;
    },

    async list(path) {
      const files = await glob("**/*.json", { cwd: join(root, path), absolute: true });
      return files.flatMap((file) => read(file) ?? []);
    },

    async clear(path) {
      const folder = join(root, path);
      if (!existsSync(folder)) return;
      await rm(folder, { recursive: true, force: true });
      await flushFolders(dirname(folder), dirname(folder));
    },
  };
}

function read(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    return undefined;
  }
}

/** A new name, or the loss of one, is durable once its folder is flushed. Windows cannot flush one. */
async function flushFolders(folder: string, last: string): Promise<void> {
  if (process.platform === "win32") return;
  await open(folder).then((handle) => handle.sync().finally(() => handle.close()));
  if (folder !== last) await flushFolders(dirname(folder), last);
}
