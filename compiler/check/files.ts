// Where included files come from.
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { policyLimits } from "./limits.ts";

/** Gives a file's text. For a file that is not there, it throws or gives `undefined`. */
export type ReadFile = (path: string) => string | undefined;

const libraryFolder = fileURLToPath(new URL("../../stdlib/", import.meta.url));

export const preludePath = "sasy/prelude.dl";

/** The paths, such as `sasy/flow.dl`, that a policy may include. */
export function libraryPaths(): string[] {
  return readdirSync(libraryFolder)
    .map((name) => `sasy/${name}`)
    .filter((path) => path.endsWith(".dl") && path !== preludePath)
    .sort();
}

/** Where a path such as `sasy/flow.dl` lies on disk. */
export function libraryFile(path: string): string {
  return join(libraryFolder, path.slice("sasy/".length));
}

export function readLibrary(path: string): string {
  return readFileSync(libraryFile(path), "utf8");
}

export function readFromDisk(path: string): string | undefined {
  const status = statSync(path, { throwIfNoEntry: false });
  if (!status) return undefined;
  // A pipe or a device may never end.
  if (!status.isFile()) throw new Error("it is not a regular file");
  if (status.size > 3 * policyLimits.totalLength) throw new Error("it is larger than a policy may be");
  return readFileSync(path, "utf8");
}

/** The same for every path to one file, through links too. */
export function identityOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}
