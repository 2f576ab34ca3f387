import { closeSync, openSync, readSync, statSync } from "node:fs";
import { lineFeed, linesIn } from "../../platform/lines.ts";
import { isObject, type JsonObject, parseJson } from "./json.ts";

const chunkBytes = 8 << 20;

/** Reads a JSON Lines file that another process is appending to, each line once. */
export class Tail {
  readonly file: string;
  /** Lines that were complete and held no record. */
  damagedLines = 0;
  #offset = 0;
  #inode = 0;

  constructor(file: string) {
    this.file = file;
  }

  /** The records written since the last call. A half-written last line waits for the next. */
  *read(): Generator<JsonObject> {
    const stats = statSync(this.file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return;
    if (stats.ino !== this.#inode || stats.size < this.#offset) this.#offset = 0;
    this.#inode = stats.ino;
    if (stats.size === this.#offset) return;

    const descriptor = openSync(this.file, "r");
    try {
      for (const { bytes } of linesIn(chunksBetween(descriptor, this.#offset, stats.size))) {
        const line = bytes.toString();
        if (bytes.at(-1) !== lineFeed && !isObject(parseJson(line))) return;
        this.#offset += bytes.length;
        const record = recordIn(line);
        if (record) yield record;
        else if (line.trim() !== "") this.damagedLines++;
      }
    } finally {
      closeSync(descriptor);
    }
  }
}

function* chunksBetween(descriptor: number, start: number, end: number): Generator<Buffer> {
  for (let position = start; position < end; ) {
    const chunk = Buffer.allocUnsafe(Math.min(chunkBytes, end - position));
    const length = readSync(descriptor, chunk, 0, chunk.length, position);
    if (length === 0) return;
    position += length;
    yield chunk.subarray(0, length);
  }
}

/** A writer that died in mid-line leaves a stump, and the next record follows it on the same line. */
function recordIn(line: string): JsonObject | undefined {
  const whole = parseJson(line);
  if (isObject(whole)) return whole;
  const starts = [...line.matchAll(/\{"(parentUuid|type|uuid)":/g)].slice(0, 32);
  return starts
    .map(({ index }) => parseJson(line.slice(index)))
    .filter(isObject)
    .find((record) => "uuid" in record);
}
