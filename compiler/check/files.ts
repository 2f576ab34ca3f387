// Where included files come from.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { posix, resolve } from "node:path";
import { librarySources } from "../../stdlib/sources.ts";
import { policyLimits } from "./limits.ts";

/** Gives a file's text. For a file that is not there, it throws or gives `undefined`. */
export type ReadFile = (path: string) => string | undefined;

export const preludePath = "sasy/prelude.dl";

/** The paths, such as `sasy/flow.dl`, that a policy may include. */
export function libraryPaths(): string[] {
  return [...librarySources.keys()].filter((path) => posix.dirname(path) === "sasy" && path !== preludePath);
}

export function libraryDeclaring(relation: string): string | undefined {
  return libraryPaths().find((path) => readLibrary(path).includes(`.decl ${relation}(`));
}

export function readLibrary(path: string): string {
  const text = librarySources.get(path);
  if (text === undefined) throw new Error(`the library has no file ${path}`);
  return text;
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
