import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fchmodSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { causeOf, InputError } from "./errors.ts";

const chunkSize = 2 ** 20;

export function unreadable(file: string, error: unknown): InputError {
  return new InputError(`cannot read this file: ${causeOf(error)}`, { file });
}

function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw unreadable(file, error);
  }
}

/** The file a piece at a time. It may be a pipe. */
export function* readChunks(file: string): Generator<Buffer> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    for (;;) {
      const chunk = Buffer.allocUnsafe(chunkSize);
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } catch (error) {
    throw unreadable(file, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The file as UTF-8, with its byte order mark and line endings as they are. */
export function readText(file: string): string {
  return readBytes(file).toString();
}

/** Like `readText`, but refuses a file in another encoding, whose text would come out changed. */
export function readUtf8(file: string): string {
  return decodeUtf8(readBytes(file), file);
}

/** The text of the bytes that begin at `firstLine` of `file`. */
export function decodeUtf8(bytes: Buffer, file: string, firstLine = 1): string {
  const text = bytes.toString();
  if (firstLine === 1 && bytes.subarray(0, 4).includes(0)) {
    throw new InputError("this file is UTF-16; save it as UTF-8", { file, line: 1 });
  }
  if (!isUtf8(bytes)) {
    const line = firstLine + text.slice(0, text.indexOf("\uFFFD")).split("\n").length - 1;
    throw new InputError("this line is not UTF-8; save the file as UTF-8", { file, line });
  }
  return text;
}

/** Joins small texts into pieces that are worth a system call. */
export function* inChunks(texts: Iterable<string>): Generator<string> {
  let chunk = "";
  for (const text of texts) {
    chunk += text;
    if (chunk.length < chunkSize / 16) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

/**
 * Replaces the file whole or not at all. A link is followed, and permissions are kept. The text may come
 * in pieces, and an error in making one leaves the file as it was.
 */
export function writeAtomically(file: string, text: string | Iterable<string>): void {
  const writing = <Result>(work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      throw new InputError(`cannot write this file: ${causeOf(error)}`, { file });
    }
  };
  const earlier = existsSync(file) ? statSync(file) : undefined;
  // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
  const isReplaced = earlier?.isFile() ?? true;
  const target = earlier?.isFile() ? realpathSync(file) : file;
  const draft = isReplaced ? join(dirname(target), `.${randomUUID()}.tmp`) : target;
  const descriptor = writing(() => {
    mkdirSync(dirname(target), { recursive: true });
    return openSync(draft, "w", earlier?.mode);
  });
  try {
    try {
      // The umask may have narrowed it.
      if (earlier?.isFile()) writing(() => fchmodSync(descriptor, earlier.mode));
      for (const chunk of inChunks(typeof text === "string" ? [text] : text)) {
        writing(() => writeFileSync(descriptor, chunk));
      }
    } finally {
      closeSync(descriptor);
    }
    if (isReplaced) writing(() => renameSync(draft, target));
  } finally {
    if (isReplaced) rmSync(draft, { force: true });
  }
}
