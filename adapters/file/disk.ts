import { closeSync, fstatSync, fsyncSync, ftruncateSync, openSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname } from "node:path";

export function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

/** A file's name is durable only once its folder is flushed. Windows cannot flush one, and does not need to. */
export async function flushFolders(innermost: string, outermost: string): Promise<void> {
  if (process.platform === "win32") return;
  const handle = await open(innermost);
  await handle.sync().finally(() => handle.close());
  if (innermost !== outermost) await flushFolders(dirname(innermost), outermost);
}

/** The same for one folder, inside a step that cannot wait. */
export function flushFolder(folder: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(folder, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Cuts the file that `held` is open on. Windows refuses that through a descriptor that appends. */
export function cut(path: string, held: number, length: number): void {
  const descriptor = openSync(path, "r+");
  try {
    if (inodeOf(descriptor) === inodeOf(held)) ftruncateSync(descriptor, length);
  } finally {
    closeSync(descriptor);
  }
}

export function inodeOf(descriptor: number): bigint {
  return fstatSync(descriptor, { bigint: true }).ino;
}
