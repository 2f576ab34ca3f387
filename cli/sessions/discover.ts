// Finds session files among the other JSON Lines and YAML files of a project.
import { closeSync, openSync, readSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { note } from "../../frame/output.ts";
import { distinct, entriesOf, filesUnder, isFolder } from "../folders.ts";
import { hasSessionExtension, isYaml } from "./file.ts";

/** Without NUL, so that the marks of a session show in UTF-16 too. Empty if the file cannot be read. */
function startOf(file: string): string {
  const bytes = Buffer.alloc(256 * 1024);
  try {
    const descriptor = openSync(file, "r");
    const length = readSync(descriptor, bytes);
    closeSync(descriptor);
    return bytes
      .toString("latin1", 0, length)
      .replaceAll("\0", "")
      .replace(/^[\x80-\xff]*\s*/, "");
  } catch {
    return "";
  }
}

/** Keys may be quoted and in braces, as when a program writes JSON to the file. */
const yamlMarks = [
  /(^|[{,])[ \t]*["']?(session|opening)["']?\s*:/m,
  /(^|[{,])[ \t]*["']?steps["']?\s*:/m,
  /(^[ \t]*-|\{)\s*["']?(user|system|assistant|call|parallel|request|send)["']?\s*:/m,
  /\bexpect["']?\s*:/,
];

/** Whether the file bears the marks of a session. It goes by the text, since a broken file counts too. */
export function resemblesSession(file: string): boolean {
  if (!hasSessionExtension(file)) return false;
  const start = startOf(file);
  if (/session|\.(sasy|test)\./i.test(basename(file)) && isYaml(file)) return true;
  if (isYaml(file)) return yamlMarks.filter((mark) => mark.test(start)).length >= 2;
  return /"type"\s*:\s*"(session|check)"|^\{\s*"type"\s*:\s*"(message|metadata)"|"expect"\s*:/.test(start);
}

/** A file is passed over only if it is plainly something else. */
function isForeign(file: string): boolean {
  const start = startOf(file);
  if (start === "" || resemblesSession(file)) return false;
  return isYaml(file) || /^\{\s*".*\}\s*$/.test(start.split("\n", 1)[0] ?? "");
}

/** The session files among those found in a folder. Look-alikes are named on standard error. */
function sessionFilesAmong(files: readonly string[]): string[] {
  return files.filter(hasSessionExtension).filter((file) => {
    if (!isForeign(file)) return true;
    note(file, "skipped, since it is not a session file");
    return false;
  });
}

export function sessionFilesBeside(policy: string): string[] {
  return sessionFilesAmong(entriesOf(dirname(policy)).files);
}

/** Files as they are named, and the session files anywhere under folders. */
export function sessionFilesAt(paths: readonly string[]): string[] {
  return distinct(
    paths.flatMap((path) => (isFolder(path) ? sessionFilesAmong(filesUnder(path)) : [join(path)])),
  );
}
