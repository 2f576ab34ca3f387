import { isUtf8 } from "node:buffer";
import { lineFeed, linesIn } from "../../platform/lines.ts";
import { StoreError } from "../../runtime/index.ts";

const decoder = new TextDecoder();

interface Contents {
  readonly lines: string[];
  /** The length in bytes of those lines. What follows is a write that never finished. */
  readonly length: number;
}

/** Splits a session file into lines, leaving out an unfinished write at its end. */
export function splitLines(page: Buffer, path: string, linesAbove: number): Contents {
  const lines: string[] = [];
  const ends: number[] = [];
  for (const { line, bytes } of linesIn([page])) {
    if (bytes.at(-1) !== lineFeed && isTorn(bytes)) break;
    lines.push(textOf(bytes, `${path}:${linesAbove + line}`));
    ends.push((ends.at(-1) ?? 0) + bytes.length);
  }
  while (isContinued(lines.at(-1) ?? "")) lines.pop();
  return { lines, length: ends[lines.length - 1] ?? 0 };
}

function textOf(line: Buffer, place: string): string {
  if (!isUtf8(line)) throw new StoreError(`${place}: this line is not UTF-8`);
  const text = decoder.decode(line).trimEnd();
  if (text.includes("\r")) throw new StoreError(`${place}: lines must end in LF or CRLF, not in CR alone`);
  return text;
}

/**
 * Whether a last line with no newline is the start of one object, or ends in the zeros that a power cut
 * can leave. An object that closes was written whole, so whatever else is wrong there is damage.
 */
function isTorn(line: Buffer): boolean {
  const text = line.toString("latin1");
  if (!text.startsWith("{")) return text.startsWith("\0");
  let depth = 0;
  let isQuoted = false;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === '"') isQuoted = !isQuoted;
    else if (!isQuoted && text[at] === "{") depth++;
    else if (!isQuoted && text[at] === "}" && --depth === 0) return text[at + 1] === "\0";
  }
  return !text.includes("\r");
}

/** Whether the line is of a batch that goes on below it. */
function isContinued(line: string): boolean {
  if (!line.includes('"continues"')) return false;
  try {
    return JSON.parse(line).ext?.continues === true;
  } catch {
    return false;
  }
}
