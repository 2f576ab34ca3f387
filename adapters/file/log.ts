import { fdatasync, fstatSync, ftruncateSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { type StoredLog, StoreError } from "../../runtime/index.ts";
import { splitLines } from "./lines.ts";
import type { LockedFile } from "./lock.ts";

const flush = promisify(fdatasync);

export class FileLog implements StoredLog {
  readonly name: string;
  readonly #file: LockedFile;
  readonly #onNotice: (notice: string) => void;
  /** The file's length as this writer left it. Unknown at first and after a failed write. */
  #length: number | undefined;
  /** The length of the lines that count. The rest is cut off before the next write. */
  #wholeLength = 0;
  #endsInNewline = true;
  #tornLine: number | undefined;

  constructor(path: string, file: LockedFile, onNotice: (notice: string) => void) {
    this.name = path;
    this.#file = file;
    this.#onNotice = onNotice;
  }

  async update(seen: number, step: (unseen: readonly string[]) => readonly string[]): Promise<void> {
    this.#checkUntouched();
    const wasRead = seen === 0 || this.#length === undefined;
    // If the lines are damaged, `step` throws and the file stays as it is.
    const lines = step(wasRead ? this.#read().slice(seen) : []);
    // What a dead writer left may not have reached the disk, and is about to be relied on.
    if (lines.length > 0 || wasRead) await this.#append(lines);
  }

  #read(): string[] {
    const bytes = readFileSync(this.name);
    const { lines, length } = splitLines(bytes, this.name);
    this.#length = bytes.length;
    this.#wholeLength = length;
    this.#endsInNewline = length === 0 || bytes[length - 1] === 0x0a;
    if (length < bytes.length) this.#tornLine = lines.length + 1;
    return lines;
  }

  async #append(lines: readonly string[]): Promise<void> {
    const { descriptor } = this.#file;
    const texts = this.#endsInNewline ? lines : ["", ...lines];
    const bytes = Buffer.concat(texts.map((line) => Buffer.from(`${line}\n`)));
    this.#checkUntouched();
    const tornLine = this.#tornLine;
    this.#length = undefined;
    this.#tornLine = undefined;
    try {
      if (tornLine !== undefined) ftruncateSync(descriptor, this.#wholeLength);
      writeFileSync(descriptor, bytes);
      await flush(descriptor);
    } catch (error) {
      // After a failed flush the lines may be readable and yet not on the disk.
      ftruncateSync(descriptor, this.#wholeLength);
      throw error;
    }
    this.#wholeLength += bytes.length;
    this.#length = this.#wholeLength;
    this.#endsInNewline = true;
    this.#checkUntouched();
    if (tornLine !== undefined) {
      this.#onNotice(
        `${this.name}:${tornLine}: dropped a torn write at the end of the file; it was never acknowledged`,
      );
    }
  }

  /** The lock does not stop `delete`, an editor, or a writer on another machine. */
  #checkUntouched(): void {
    const held = fstatSync(this.#file.descriptor, { bigint: true });
    if (statSync(this.name, { bigint: true, throwIfNoEntry: false })?.ino !== held.ino) {
      throw new StoreError(`${this.name}: the session was deleted or replaced while it was open`);
    }
    if (this.#length !== undefined && Number(held.size) !== this.#length) {
      throw new StoreError(
        `${this.name}: something else wrote to the session while it was open; open it again`,
      );
    }
  }

  async close(): Promise<void> {
    this.#file.release();
  }
}
