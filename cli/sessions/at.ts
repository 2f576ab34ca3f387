import { InputError } from "../errors.ts";
import type { SessionFile } from "./file.ts";
import { readSessionFile } from "./read.ts";

export interface CheckPlace extends SessionFile {
  /** The check's place in `events`. */
  readonly index: number;
  readonly line: number;
}

/** Finds the check that `FILE:LINE` names. A column may follow, as in a message that was pasted. */
export async function sessionAt(at: string): Promise<CheckPlace> {
  const [, file, digits] = /^(.+?):(\d+)(?::\d+)?:?$/s.exec(at) ?? [];
  if (file === undefined) {
    throw new InputError(`\`--at\` takes FILE:LINE, such as sessions.yaml:12, and not \`${at}\``);
  }
  const line = Number(digits);
  const sessions = await readSessionFile(file);
  const checks = sessions.events.flatMap((event, index) => {
    const first = sessions.lines[index] ?? 0;
    const distance = Math.max(first - line, line - (sessions.lastLines[index] ?? 0), 0);
    return event.type === "check" ? [{ index, first, distance }] : [];
  });
  const [nearest] = checks.sort((left, right) => left.distance - right.distance);
  if (nearest === undefined) throw new InputError("this file has no check", { file, line });
  if (nearest.distance > 0) {
    throw new InputError(`no check is on this line; the nearest is on line ${nearest.first}`, { file, line });
  }
  return { ...sessions, index: nearest.index, line: nearest.first };
}
