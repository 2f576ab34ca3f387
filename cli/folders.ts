// Lists files by name and not by glob, since a glob misses names that hold a backslash or a line break.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { causeOf, InputError } from "../frame/errors.ts";
import { note } from "../frame/output.ts";

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw new InputError(`cannot read this path: ${causeOf(error)}`, { file: path });
  }
}

/** Hidden entries and installed packages are left out. A broken link counts as a file. */
export function entriesOf(folder: string): { files: string[]; folders: string[] } {
  const paths = readdirSync(folder)
    .filter((name) => !name.startsWith(".") && name !== "node_modules")
    .sort()
    .map((name) => join(folder, name));
  const folders = new Set(paths.filter((path) => existsSync(path) && isFolder(path)));
  return { files: paths.filter((path) => !folders.has(path)), folders: [...folders] };
}

/** Links are followed, and each folder is visited once, by its shallowest path. */
export function filesUnder(root: string, onSkipped = note): string[] {
  const found: string[][] = [];
  const pending = new Map([[realpathSync(root), root]]);
  for (const folder of pending.values()) {
    try {
      const { files, folders } = entriesOf(folder);
      found.push(files);
      for (const inner of folders) {
        const real = realpathSync(inner);
        if (!pending.has(real)) pending.set(real, inner);
      }
    } catch (error) {
      if (folder === root) throw error;
      onSkipped(folder, `skipped, since it cannot be read: ${causeOf(error)}`);
    }
  }
  return found.flat().sort();
}

/** The same for every path to a file, through whichever linked folders. */
export function identityOf(file: string): string {
  return join(realpathSync(dirname(file)), basename(file));
}

export function distinct(files: readonly string[]): string[] {
  return [...new Map(files.map((file) => [identityOf(file), file])).values()];
}
