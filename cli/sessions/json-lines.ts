// The one reader of JSON Lines for the commands. It holds a line at a time, so a file may be of any size.
import { constants } from "node:buffer";
import { InputError } from "../../frame/errors.ts";
import { decodeUtf8 } from "../../frame/files.ts";
import { parseJson } from "../json.ts";

export interface Line {
  /** From 1. */
  readonly line: number;
  /** With its ending, so that joining the lines gives the file again. */
  readonly bytes: Buffer;
}

const lineFeed = 0x0a;
const carriageReturn = 0x0d;

/** A line ends in LF, CRLF or CR. */
export function* linesIn(chunks: Iterable<Buffer>, file: string): Generator<Line> {
  let held: Buffer[] = [];
  let heldLength = 0;
  let line = 1;
  const take = (last?: Buffer): Line => {
    if (last) held.push(last);
    const bytes = last && held.length === 1 ? last : Buffer.concat(held);
    held = [];
    heldLength = 0;
    return { line: line++, bytes };
  };
  for (const chunk of chunks) {
    if (held.at(-1)?.at(-1) === carriageReturn && chunk[0] !== lineFeed) yield take();
    const find = (byte: number, from: number): number => chunk.indexOf(byte, from) + 1 || Infinity;
    let start = 0;
    for (let afterFeed = 0, afterReturn = 0; ; ) {
      if (afterFeed <= start) afterFeed = find(lineFeed, start);
      if (afterReturn <= start) afterReturn = find(carriageReturn, start);
      // The line feed of a chunk's last CR may open the next chunk.
      const end = afterReturn < Math.min(afterFeed - 1, chunk.length) ? afterReturn : afterFeed;
      if (end === Infinity) break;
      yield take(chunk.subarray(start, end));
      start = end;
    }
    if (start < chunk.length) held.push(chunk.subarray(start));
    heldLength += chunk.length - start;
    if (heldLength > constants.MAX_STRING_LENGTH) {
      throw new InputError("this line is too long for JSON Lines: it is over 512 MB", { file, line });
    }
  }
  if (held.length > 0) yield take();
}

/** Nothing for a blank line. */
export function parseLine({ line, bytes }: Line, file: string): unknown {
  const json = decodeUtf8(bytes, file, line)
    .replace(/^\uFEFF/, "")
    .trimEnd();
  if (json === "") return undefined;
  if (/^\s*[[{]$/.test(json)) {
    throw new InputError("not JSON Lines: each event must be a whole object on one line", { file, line });
  }
  return parseJson(json, file, line);
}
