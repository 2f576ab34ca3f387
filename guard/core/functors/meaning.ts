// The pieces from which a host builds the effects of its tools.
import type { JsonObject } from "../json.ts";
import { type Effect, type Exposure, lineCount, writing } from "./effect.ts";
import { hostOf } from "./hosts.ts";
import { absolutePath } from "./paths.ts";
import type { Folders } from "./toolset.ts";

/** The strings under these keys, each of which may hold one or a list. */
export function textsIn(object: JsonObject, ...keys: string[]): string[] {
  return keys.flatMap((key) => object[key]).filter((value) => typeof value === "string");
}

export function pathsIn(object: JsonObject, place: Folders, ...keys: string[]): string[] {
  return textsIn(object, ...keys).map((path) => absolutePath(path, place));
}

export interface Change {
  readonly before: string;
  readonly after: string;
}

export function editing(path: string, changes: readonly Change[]): Effect[] {
  const lines = changes.reduce(
    (sum, { before, after }) => sum + Math.max(lineCount(before), lineCount(after)),
    0,
  );
  return [...writing(path, changes.map(({ after }) => after).join("\n"), lines)];
}

export function reading(path: string, how: Exposure = "contents"): Effect[] {
  return [
    ["Reads", path],
    ["Exposes", path, how],
  ];
}

/** A search of `path`, or of the files there that `glob` names. */
export function searching(
  path: string | undefined,
  glob: string | undefined,
  how: Exposure,
  place: Folders,
): Effect[] {
  const folder = absolutePath(path ?? ".", place);
  return [folder, ...(glob ? [absolutePath(glob, { ...place, cwd: folder })] : [])].flatMap((read) =>
    reading(read, how),
  );
}

/** A plain GET. */
export function fetching(url: string): Effect[] {
  const host = hostOf(url);
  return [
    ["Fetches", host],
    ["Contacts", host, "probe"],
  ];
}
