// Codex's patch format, in which one patch can add, change, move and delete many files.
import type { Effect } from "../../core/functors/effect.ts";
import { editing } from "../../core/functors/meaning.ts";
import { absolutePath } from "../../core/functors/paths.ts";
import type { Folders } from "../../core/functors/toolset.ts";

/** Codex trims the lines that it tests for a header, so an indented one may be a header too. */
const header = /^\s*\*\*\* (Add File|Update File|Delete File|Move to): *(.*?)\s*$/;

interface Part {
  readonly action: string;
  readonly path: string;
  readonly removed: string[];
  readonly added: string[];
}

function partsOf(patch: string, folders: Folders): Part[] {
  const parts: Part[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, action, path] = line.includes("***") ? (header.exec(line) ?? []) : [];
    if (action && path) parts.push({ action, path: absolutePath(path, folders), removed: [], added: [] });
    else if (line.startsWith("+")) parts.at(-1)?.added.push(`${line.slice(1)}\n`);
    else if (line.startsWith("-")) parts.at(-1)?.removed.push(`${line.slice(1)}\n`);
  }
  return parts;
}

export function patchEffects(patch: string, folders: Folders): Effect[] {
  return partsOf(patch, folders).flatMap(({ action, path, removed, added }, at, parts): Effect[] => {
    // The changes to a file that is moved follow its new name.
    if (action === "Delete File" || parts[at + 1]?.action === "Move to") return [["Alters", path]];
    return editing(path, [{ before: removed.join(""), after: added.join("") }]);
  });
}
