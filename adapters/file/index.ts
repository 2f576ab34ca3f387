import { mkdir, open, readFile, unlink } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Store, type StoredLog, StoreError } from "../../runtime/index.ts";
import { splitLines } from "./lines.ts";
import { type LockedFile, tryLock } from "./lock.ts";
import { FileLog } from "./log.ts";
import { fileNameOf } from "./names.ts";

export interface FileStoreOptions {
  /** Told when a torn write is dropped. By default that is a process warning. */
  readonly onNotice?: ((notice: string) => void) | undefined;
  /** How long opening a session waits for its writer to close it. By default it does not wait. */
  readonly waitMilliseconds?: number | undefined;
}

export interface FileStore extends Store {
  /** The file that holds, or would hold, a session. */
  pathOf(id: string): string;
}

/** Keeps each session as a session file in `folder`, with one writer at a time. */
export function fileStore(folder: string, options: FileStoreOptions = {}): FileStore {
  const { onNotice = warn, waitMilliseconds = 0 } = options;
  const root = resolve(folder);
  const pathOf = (id: string): string => join(root, fileNameOf(id));
  return {
    pathOf,

    async open(id: string): Promise<StoredLog> {
      const firstCreated = await mkdir(root, { recursive: true, mode: 0o700 });
      const path = pathOf(id);
      const file = await lock(path, waitMilliseconds);
      try {
        await flushFolders(root, firstCreated === undefined ? root : dirname(firstCreated));
      } catch (error) {
        file.release();
        throw error;
      }
      return new FileLog(path, file, onNotice);
    },

    async read(id: string): Promise<readonly string[] | undefined> {
      const bytes = await readFile(pathOf(id)).catch(unlessMissing);
      if (bytes === undefined) return undefined;
      const { lines, length } = splitLines(bytes, pathOf(id));
      if (length < bytes.length)
        onNotice(`${pathOf(id)}:${lines.length + 1}: left out a torn write at the end of the file`);
      return lines;
    },

    async delete(id: string): Promise<void> {
      await unlink(pathOf(id)).then(() => flushFolders(root, root), unlessMissing);
    },
  };
}

function warn(notice: string): void {
  process.emitWarning(notice, "SasyWarning");
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

async function lock(path: string, waitMilliseconds: number): Promise<LockedFile> {
  const deadline = performance.now() + waitMilliseconds;
  for (;;) {
    const file = await tryLock(path);
    if (file !== undefined) return file;
    if (!(performance.now() < deadline)) {
      throw new StoreError(`${path}: the session is locked by another writer, which must close it first`);
    }
    await sleep(10);
  }
}

/** A file's name is durable only once its folder is flushed. Windows cannot flush one, and does not need to. */
async function flushFolders(innermost: string, outermost: string): Promise<void> {
  if (process.platform === "win32") return;
  const handle = await open(innermost);
  await handle.sync().finally(() => handle.close());
  if (innermost !== outermost) await flushFolders(dirname(innermost), outermost);
}
