import { randomUUID } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { causeOf, InputError } from "./errors.ts";

/** The file as UTF-8, with its byte order mark and line endings as they are. */
export function readText(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    throw new InputError(`cannot read this file: ${causeOf(error)}`, { file });
  }
}

/** Replaces the file whole or not at all. A link is followed, and permissions are kept. */
export function writeAtomically(file: string, text: string): void {
  const exists = existsSync(file);
  const target = exists ? realpathSync(file) : file;
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    mkdirSync(dirname(target), { recursive: true });
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if (exists && !statSync(target).isFile()) {
      writeFileSync(target, text);
      return;
    }
    writeFileSync(draft, text, { mode: exists ? statSync(target).mode : undefined });
    renameSync(draft, target);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new InputError(`cannot write this file: ${causeOf(error)}`, { file });
  }
}
