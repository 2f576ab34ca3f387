// Finds policies and session files, among the other JSON Lines and YAML files of a project.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { globSync } from "tinyglobby";
import { causeOf, InputError } from "../errors.ts";
import { warn } from "../output.ts";
import { isYaml } from "./file.ts";

export const sessionPattern = "*.{jsonl,ndjson,yaml,yml}";

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw new InputError(`cannot read this path: ${causeOf(error)}`, { file: path });
  }
}

/** Hidden files and folders, and installed packages, are left out. */
export function filesIn(folder: string, pattern: string): string[] {
  const options = {
    cwd: folder,
    ignore: ["**/node_modules/**"],
    caseSensitiveMatch: false,
    expandDirectories: false,
  };
  return globSync(pattern, options)
    .sort()
    .map((file) => join(folder, file));
}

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

const yamlMarks = [/^session\s*:/m, /^steps\s*:/m, /^\s*-\s*\{?\s*(user|call)\s*:/m, /\bexpect\s*:/];

/** Whether the file bears the marks of a session. It goes by the text, since a broken file counts too. */
export function resemblesSession(file: string): boolean {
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

/** The session files among those found in a folder. The others are named on standard error. */
export function withoutForeign(files: readonly string[]): string[] {
  return files.filter((file) => {
    if (!isForeign(file)) return true;
    warn(`${file}: note: skipped, since it is not a session file`);
    return false;
  });
}

/** Files as they are named, and the session files anywhere under folders. */
export function sessionFilesAt(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) =>
    isFolder(path) ? withoutForeign(filesIn(path, `**/${sessionPattern}`)) : [join(path)],
  );
  return [...new Set(files)];
}
