import { existsSync, statSync } from "node:fs";
import { mkdir, readdir, unlink } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Owner, StoredLog } from "../../runtime/index.ts";
import { eraseMatching, type ListedStore, listMatching, type SessionSummary } from "../stores/listing.ts";
import { flushFolders, unlessMissing } from "./disk.ts";
import { FileLog } from "./log.ts";
import { fileNameOf } from "./names.ts";
import { StartFiles } from "./starts.ts";
import { readLines, type Survey, survey } from "./survey.ts";

export type { SessionFilter, SessionSummary } from "../stores/listing.ts";

export interface FileStoreOptions {
  /** Told when a torn write is dropped. By default that is a process warning. */
  readonly onNotice?: ((notice: string) => void) | undefined;
  /** How long opening a session waits for its writer to close it. By default it does not wait. */
  readonly waitMilliseconds?: number | undefined;
}

export interface FileStore extends ListedStore {
  /** The file that holds, or would hold, a session. */
  pathOf(id: string): string;
}

/** Keeps each session as a session file in `folder`, with one writer at a time. */
export function fileStore(folder: string, options: FileStoreOptions = {}): FileStore {
  const { onNotice = warn, waitMilliseconds = 0 } = options;
  const root = resolve(folder);
  const pathOf = (id: string): string => join(root, fileNameOf(id));
  const starts = new StartFiles(root);

  async function* sessions(): AsyncGenerator<Survey & { readonly summary: SessionSummary }> {
    for (const file of (await readdir(root).catch(unlessMissing)) ?? []) {
      const found = file.endsWith(".jsonl") ? await survey(join(root, file)) : undefined;
      const id = [found?.name, basename(file, ".jsonl")].find(
        (name) => typeof name === "string" && fileNameOf(name) === file,
      );
      if (found === undefined || id === undefined) continue;
      const { principal = null, tenant } = found.owners.at(-1) as Owner;
      yield { ...found, summary: { id, principal, tenant, updated: found.updated } };
    }
  }

  /** The file goes last and under its owner's lock, so that no start outlives it, even after a crash. */
  async function erase(id: string, [owner, ...later]: readonly Owner[]): Promise<void> {
    const removeFile = (): Promise<void> =>
      unlink(pathOf(id)).then(() => flushFolders(root, root), unlessMissing);
    if (owner === undefined || !existsSync(starts.folder)) return removeFile();
    await starts.locked(owner, async (file) => {
      file.remove(id);
      if (later.length === 0) await removeFile();
    });
    if (later.length > 0) await erase(id, later);
  }

  return {
    pathOf,

    async open(id: string): Promise<StoredLog> {
      const firstCreated = await mkdir(root, { recursive: true, mode: 0o700 });
      const outermost = firstCreated === undefined ? root : dirname(firstCreated);
      return FileLog.open({ id, path: pathOf(id), starts, waitMilliseconds, onNotice }, () =>
        flushFolders(root, outermost),
      );
    },

    read: async (id) => readLines(pathOf(id), onNotice),

    async delete(id: string): Promise<void> {
      const path = pathOf(id);
      await erase(id, (existsSync(starts.folder) && (await survey(path))?.owners) || []);
    },

    list: (filter = {}) => listMatching(filter, sessions),

    erase: (filter) =>
      eraseMatching(filter, sessions, async ({ summary: { id }, owners, stats }, onlyIfUnchanged) => {
        if (onlyIfUnchanged && statSync(pathOf(id), { throwIfNoEntry: false })?.size !== stats.size)
          return false;
        await erase(id, owners);
        return true;
      }),
  };
}

function warn(notice: string): void {
  process.emitWarning(notice, "SasyWarning");
}
