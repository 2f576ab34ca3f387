import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const packageFolder = dirname(fileURLToPath(import.meta.resolve("sasy/package.json")));

/** The built files of this installation. */
export const program = {
  folder: join(packageFolder, "dist"),
  client: join(packageFolder, "dist", "guard", "sasy-guard.cjs"),
  daemon: join(packageFolder, "dist", "guard", "daemon", "main.js"),
  policy: join(packageFolder, "dist", "guard", "policy.dl.js"),
} as const;

/** The build compiles this into `program.policy`. */
export const builtInPolicySource = "#include <sasy/guard.dl>\n";

export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=\/|$)/, () => home);
}

/** `folder` and each folder above it, nearest first. */
export function foldersUp(folder: string): string[] {
  const folders = [resolve(folder)];
  for (let last = resolve(folder); dirname(last) !== last; last = dirname(last)) folders.push(dirname(last));
  return folders;
}

/** The nearest folder, from `path` up, that holds `name`. */
export function folderWith(name: string, path: string): string | undefined {
  return foldersUp(path).find((folder) => existsSync(join(folder, name)));
}

export function repositoryOf(path: string): string | undefined {
  return folderWith(".git", path);
}

/** Where a write to the absolute `path` would land, whether or not anything is there yet. */
export function realPath(path: string, stepsLeft = 64): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (stepsLeft === 0 || dirname(path) === path) return path;
    const place = join(realPath(dirname(path), stepsLeft - 1), basename(path));
    return isLink(place) ? realPath(resolve(dirname(place), readlinkSync(place)), stepsLeft >> 1) : place;
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}
