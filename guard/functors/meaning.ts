// What a host says of its tools, and the pieces from which it builds that.
import type { JsonObject } from "../json.ts";
import { type Effect, type Exposure, lineCount, writing } from "./effect.ts";
import { hostOf } from "./hosts.ts";
import { absolutePath, type Place } from "./paths.ts";

/** What one call of a tool does. */
export interface ToolMeaning {
  readonly effects?: readonly Effect[];
  /** The text that it runs in a shell, in Bash's spelling. The guard works out the effects of that. */
  readonly shell?: string | undefined;
}

/** Gives nothing for a tool that it does not know. It must depend on its arguments alone, and not on the disk. */
export type ToolReader = (tool: string, args: JsonObject, place: Place) => ToolMeaning | undefined;

/** The strings under these keys, each of which may hold one or a list. */
export function textsIn(object: JsonObject, ...keys: string[]): string[] {
  return keys.flatMap((key) => object[key]).filter((value) => typeof value === "string");
}

export function pathsIn(object: JsonObject, place: Place, ...keys: string[]): string[] {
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
  place: Place,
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
