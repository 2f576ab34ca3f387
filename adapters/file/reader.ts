import { readSync } from "node:fs";
import { lineFeed } from "../../platform/lines.ts";
import { LongTexts, StoreError } from "../../runtime/index.ts";
import { splitLines } from "./lines.ts";

/** A file is read this much at a time, since neither a buffer nor the heap may hold all of it. */
export const pageBytes = 16 * 1024 * 1024;
const landmarkBytes = 256;

/** A place in a session file, with what reading on from it needs to know of the lines above. */
export class Cursor {
  /** How many whole lines lie behind it. */
  lines = 0;
  /** Their length in bytes. */
  offset = 0;
  readonly #path: string;
  readonly #texts = new LongTexts();
  /** The bytes just behind it, which hold a time and mostly a random ID. */
  #landmark: Buffer = Buffer.alloc(0);

  constructor(path: string) {
    this.#path = path;
  }

  /** The next lines of a file of `size` bytes. Gives none at its end, or before a write that never finished. */
  read(descriptor: number, size: number): string[] {
    for (let length = pageBytes; ; length *= 2) {
      const isLast = this.offset + length >= size;
      const page = bytesAt(descriptor, this.offset, Math.min(length, size - this.offset));
      const whole = isLast ? page : page.subarray(0, page.lastIndexOf(lineFeed) + 1);
      const contents = splitLines(whole, this.#path, this.lines);
      if (contents.lines.length === 0 && !isLast) continue;
      const lines = contents.lines.map((line, place) => this.#restored(line, this.lines + place + 1));
      this.advance(lines.length, page.subarray(0, contents.length));
      return lines;
    }
  }

  /** What to append for these lines. Once they are written, `advance` past them; if they are not, start anew. */
  bytesOf(lines: readonly string[]): Buffer {
    const texts = lines.map((line) => this.#texts.shorten(line));
    if (texts.length > 0 && (this.#landmark.at(-1) ?? lineFeed) !== lineFeed) texts.unshift("");
    return Buffer.concat(texts.map((line) => Buffer.from(`${line}\n`)));
  }

  advance(lines: number, bytes: Buffer): void {
    this.lines += lines;
    this.offset += bytes.length;
    if (bytes.length > 0) this.#landmark = Buffer.from(bytes.subarray(-landmarkBytes));
  }

  /** Whether this is still the file that it has read, though more may have been appended. */
  isIn(descriptor: number): boolean {
    return bytesAt(descriptor, this.offset - this.#landmark.length, this.#landmark.length).equals(
      this.#landmark,
    );
  }

  #restored(line: string, number: number): string {
    try {
      return this.#texts.restoreLine(line);
    } catch (cause) {
      throw new StoreError(`${this.#path}:${number}: ${(cause as Error).message}`, { cause });
    }
  }
}

function bytesAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  for (let count = -1; filled < length && count !== 0; filled += count) {
    count = readSync(descriptor, bytes, filled, length - filled, position + filled);
  }
  return bytes.subarray(0, filled);
}
