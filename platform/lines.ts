// Cuts JSON Lines into lines. It holds one at a time, so a file may be of any size.
import { constants } from "node:buffer";

export interface Line {
  /** From 1. */
  readonly line: number;
  /** With its ending, so that joining the lines gives the file again. */
  readonly bytes: Buffer;
}

export interface LineOptions {
  /** Whether a CR alone ends a line too, as in a file that a person saved. LF and CRLF always do. */
  readonly endsAtReturn?: boolean;
  /** The error for a line that no string could hold. */
  readonly tooLong?: (message: string, line: number) => Error;
}

export const lineFeed = 0x0a;
const carriageReturn = 0x0d;

class Splitter {
  #held: Buffer[] = [];
  #heldLength = 0;
  #line = 1;
  readonly #options: LineOptions;

  constructor(options: LineOptions) {
    this.#options = options;
  }

  *add(chunk: Buffer): Generator<Line> {
    const { endsAtReturn, tooLong = (message) => new RangeError(message) } = this.#options;
    if (endsAtReturn && this.#held.at(-1)?.at(-1) === carriageReturn && chunk[0] !== lineFeed)
      yield this.#take();
    const find = (byte: number, from: number): number => chunk.indexOf(byte, from) + 1 || Infinity;
    let start = 0;
    for (let afterFeed = 0, afterReturn = endsAtReturn ? 0 : Infinity; ; ) {
      if (afterFeed <= start) afterFeed = find(lineFeed, start);
      if (afterReturn <= start) afterReturn = find(carriageReturn, start);
      // The line feed of a chunk's last CR may open the next chunk.
      const end = afterReturn < Math.min(afterFeed - 1, chunk.length) ? afterReturn : afterFeed;
      if (end === Infinity) break;
      yield this.#take(chunk.subarray(start, end));
      start = end;
    }
    if (start < chunk.length) this.#held.push(chunk.subarray(start));
    this.#heldLength += chunk.length - start;
    if (this.#heldLength > constants.MAX_STRING_LENGTH) {
      throw tooLong("this line is too long for JSON Lines: it is over 512 MB", this.#line);
    }
  }

  *end(): Generator<Line> {
    if (this.#held.length > 0) yield this.#take();
  }

  #take(last?: Buffer): Line {
    if (last) this.#held.push(last);
    const bytes = last && this.#held.length === 1 ? last : Buffer.concat(this.#held);
    this.#held = [];
    this.#heldLength = 0;
    return { line: this.#line++, bytes };
  }
}

/** The last line may have no ending. */
export function* linesIn(chunks: Iterable<Buffer>, options: LineOptions = {}): Generator<Line> {
  const splitter = new Splitter(options);
  for (const chunk of chunks) yield* splitter.add(chunk);
  yield* splitter.end();
}

export async function* linesInStream(
  chunks: AsyncIterable<Buffer>,
  options: LineOptions = {},
): AsyncGenerator<Line> {
  const splitter = new Splitter(options);
  for await (const chunk of chunks) yield* splitter.add(chunk);
  yield* splitter.end();
}
