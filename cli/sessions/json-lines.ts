import type { SessionEvent } from "../../runtime/index.ts";
import { InputError } from "../errors.ts";
import { parseJson } from "../json.ts";
import type { SessionFile } from "./file.ts";

/** Each line with its ending, so that joining them gives the text again. */
export function splitLines(text: string): string[] {
  return text.split(/(?<=\n|\r(?!\n))/);
}

/** The events are parsed, and not yet validated. */
export function parseJsonLines(text: string, file: string): SessionFile {
  const events: SessionEvent[] = [];
  const lines: number[] = [];
  for (const [index, written] of splitLines(text).entries()) {
    const line = index + 1;
    const json = written.replace(/^\uFEFF/, "").trimEnd();
    if (json === "") continue;
    if (/^\s*[[{]$/.test(json)) {
      throw new InputError("not JSON Lines: each event must be a whole object on one line", { file, line });
    }
    events.push(parseJson(json, file, line) as SessionEvent);
    lines.push(line);
  }
  return { file, events, lines, lastLines: lines };
}
