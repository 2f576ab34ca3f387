// A log is read in ranges, more than once, so whatever is not a plain file is first copied to one.
import { randomUUID } from "node:crypto";
import {
  closeSync,
  createReadStream,
  fstatSync,
  openSync,
  readSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { causeOf, InputError } from "../../../frame/errors.ts";
import { unreadable } from "../../../frame/files.ts";

const chunkSize = 2 ** 20;

export class Bytes {
  readonly #descriptor: number;
  #size: number;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
    this.#size = fstatSync(descriptor).size;
  }

  /** An empty temporary file. It has no name, so no conversation is left behind however the process ends. */
  static scratch(): Bytes {
    const path = join(tmpdir(), `sasy-${randomUUID()}`);
    const descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    return new Bytes(descriptor);
  }

  get size(): number {
    return this.#size;
  }

  append(bytes: Buffer): void {
    try {
      writeFileSync(this.#descriptor, bytes);
    } catch (error) {
      throw new InputError(`cannot write a temporary file: ${causeOf(error)}`, { file: tmpdir() });
    }
    this.#size += bytes.length;
  }

  read(start: number, end: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(end, this.#size) - start));
    return bytes.subarray(0, readSync(this.#descriptor, bytes, 0, bytes.length, start));
  }

  *chunks(start = 0, end = this.#size): Generator<Buffer> {
    for (let at = start; at < end; at += chunkSize) yield this.read(at, Math.min(at + chunkSize, end));
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

async function copied(chunks: AsyncIterable<Buffer>): Promise<Bytes> {
  const copy = Bytes.scratch();
  for await (const chunk of chunks) copy.append(chunk);
  return copy;
}

export function openFile(file: string): Bytes {
  try {
    return new Bytes(openSync(file, "r"));
  } catch (error) {
    throw unreadable(file, error);
  }
}

/** What a pipe or a gzipped file holds. Nothing for a file that can be read as it is. */
export async function plainCopy(file: string): Promise<Bytes | undefined> {
  try {
    // A child process's standard input may be a socket, which cannot be opened by name.
    const pipe =
      file === "/dev/stdin" ? process.stdin : statSync(file).isFile() ? undefined : createReadStream(file);
    const bytes = pipe ? await copied(pipe) : openFile(file);
    if (bytes.read(0, 2).toString("hex") === "1f8b") {
      return await pipeline(bytes.chunks(), createGunzip({ chunkSize }), copied).finally(() => bytes.close());
    }
    if (pipe) return bytes;
    bytes.close();
    return undefined;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code?.startsWith("Z_")) throw new InputError(`this gzipped file is damaged: ${message}`, { file });
    throw error instanceof InputError ? error : unreadable(file, error);
  }
}
