import { StoreError } from "../../runtime/index.ts";

const newline = 0x0a;
const decoder = new TextDecoder("utf-8", { fatal: true });

export interface Contents {
  readonly lines: string[];
  /** The length in bytes of those lines. What follows is a write that never finished. */
  readonly length: number;
}

/** Splits a session file into lines, leaving out an unfinished write at its end. */
export function splitLines(bytes: Buffer, path: string): Contents {
  const lines: string[] = [];
  const ends: number[] = [];
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(newline, start) + 1 || bytes.length;
    const line = bytes.subarray(start, end);
    if (bytes[end - 1] !== newline && isTorn(line)) break;
    try {
      lines.push(decoder.decode(line).trimEnd());
    } catch {
      throw new StoreError(`${path}:${lines.length + 1}: this line is not UTF-8`);
    }
    ends.push(end);
    start = end;
  }
  while (parsed(lines.at(-1) ?? "")?.ext?.continues === true) lines.pop();
  return { lines, length: ends[lines.length - 1] ?? 0 };
}

/** A line that lacks only its newline is whole. A crash may also leave a run of zero bytes. */
function isTorn(line: Buffer): boolean {
  return (line[0] === 0x7b || line[0] === 0) && parsed(line.toString()) === undefined;
}

function parsed(line: string): { ext?: { continues?: unknown } } | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
