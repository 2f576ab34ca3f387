import { posix } from "node:path";
import type { Folders } from "./toolset.ts";

/** Expansions and globs stay as written. A path that starts with an expansion is in no known folder. */
export function absolutePath(written: string, { cwd, home }: Folders): string {
  const path = written.replace(/^~[\w.-]*(?=\/|$)/, () => home).replace(/^(?=[$`])/, "/");
  return posix.resolve("/", cwd, path);
}

export function isWithin(path: string, folder: string): boolean {
  if (!path.startsWith(folder)) return false;
  return path.length === folder.length || path[folder.length] === "/" || folder.endsWith("/");
}

/** `*` and `?` only. It returns to the last star alone, so no glob takes exponential time. */
export function fits(glob: string, name: string): boolean {
  let [at, place, star, resume] = [0, 0, -1, 0];
  while (place < name.length) {
    if (glob[at] === "*") [star, resume] = [at++, place];
    else if (glob[at] === "?" || glob[at] === name[place]) [at, place] = [at + 1, place + 1];
    else if (star < 0) return false;
    else [at, place] = [star + 1, ++resume];
  }
  return /^\**$/.test(glob.slice(at));
}

/** A shell glob could name `wanted`. A bare `*` could name anything, so it counts only in a folder that matched. */
function mayExpandTo(segment: string, wanted: string, isInMatch: boolean): boolean {
  if (!/[*?[]/.test(segment)) return false;
  const glob = segment.replace(/\[[^[\]]+\]/g, "?");
  const isPointed = wanted.startsWith(".")
    ? glob.startsWith(".")
    : isInMatch || (/^[^*?]{3}/.test(glob) && !/\*./.test(wanted));
  return isPointed && !wanted.startsWith("*") && fits(glob, wanted.replaceAll("*", ""));
}

/**
 * Whether the path ends with the pattern's segments. A final `/**` takes in all that is beneath.
 */
function mayMatch(segments: readonly string[], pattern: string): boolean {
  const wanted = pattern.split("/");
  const takesBeneath = wanted.at(-1) === "**";
  if (takesBeneath) wanted.pop();
  const matchesFrom = (start: number): boolean =>
    wanted.every((part, offset) => {
      const segment = segments[start + offset];
      return segment !== undefined && (fits(part, segment) || mayExpandTo(segment, part, offset > 0));
    });
  return takesBeneath
    ? segments.some((_, start) => matchesFrom(start))
    : matchesFrom(segments.length - wanted.length);
}

/** Spaces separate the patterns. Case is ignored, as some file systems do. */
export function mayMatchAny(path: string, patterns: string): boolean {
  const segments = path.toLowerCase().split("/");
  return patterns
    .toLowerCase()
    .split(" ")
    .some((pattern) => mayMatch(segments, pattern));
}

/** Expansions and classes may stand for anything. */
function asGlob(segment: string): string {
  return segment.replace(/\$\([^)]*\)?|\$\{[^}]*\}?|\$[\w$]*|`[^`]*`?|\[[^\]]*\]/g, "*");
}

/** Whether the path is beneath the folder, and names an entry of it by more than a glob or a variable. */
export function isStrictlyInside(path: string, folder: string): boolean {
  const [wanted, segments] = [folder.split("/"), path.split("/")];
  if (!wanted.every((part, at) => fits(part, segments[at] ?? ""))) return false;
  const [entry = "", ...deeper] = segments.slice(wanted.length);
  return (
    /[^*?.]/.test(asGlob(entry)) && ![entry, ...deeper].some((segment) => /\$(?:UP|INPUT)/.test(segment))
  );
}

/** Whether the path, which may be a glob, could be the folder, hold it or lie in it. */
export function mayOverlap(path: string, folder: string): boolean {
  const wanted = folder.split("/").filter(Boolean);
  const segments = path.split("/").filter(Boolean).slice(0, wanted.length);
  return segments.every((segment, at) => fits(asGlob(segment), wanted[at] ?? ""));
}
