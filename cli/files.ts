import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { causeOf, InputError } from "./errors.ts";

function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new InputError(`cannot read this file: ${causeOf(error)}`, { file });
  }
}

/** The file as UTF-8, with its byte order mark and line endings as they are. */
export function readText(file: string): string {
  return readBytes(file).toString();
}

/** Like `readText`, but refuses a file in another encoding, whose text would come out changed. */
export function readUtf8(file: string): string {
  const bytes = readBytes(file);
  const text = bytes.toString();
  if (bytes.subarray(0, 4).includes(0)) {
    throw new InputError("this file is UTF-16; save it as UTF-8", { file, line: 1 });
  }
  if (!isUtf8(bytes)) {
    const line = text.slice(0, text.indexOf("\uFFFD")).split("\n").length;
    throw new InputError("this line is not UTF-8; save the file as UTF-8", { file, line });
  }
  return text;
}

/** Replaces the file whole or not at all. A link is followed, and permissions are kept. */
export function writeAtomically(file: string, text: string): void {
  const exists = existsSync(file);
  const target = exists ? realpathSync(file) : file;
  const draft = join(dirname(target), `.${randomUUID()}.tmp`);
  try {
    mkdirSync(dirname(target), { recursive: true });
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if (exists && !statSync(target).isFile()) {
      writeFileSync(target, text);
      return;
    }
    writeFileSync(draft, text, { mode: exists ? statSync(target).mode : undefined });
    // The umask may have narrowed it.
    if (exists) chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new InputError(`cannot write this file: ${causeOf(error)}`, { file });
  }
}
