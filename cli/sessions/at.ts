import { InputError } from "../../frame/errors.ts";
import type { SessionFile } from "./file.ts";
import { readSessions } from "./read.ts";

/** A check, with the session that holds it. */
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
  let nearest: { session: SessionFile; index: number; first: number; distance: number } | undefined;
  for (const session of await readSessions(file)) {
    for (const [index, event] of session.events.entries()) {
      const first = session.lines[index] ?? 0;
      const distance = Math.max(first - line, line - (session.lastLines[index] ?? 0), 0);
      if (event.type !== "check" || (nearest && nearest.distance <= distance)) continue;
      nearest = { session, index, first, distance };
    }
    if (nearest?.distance === 0) break;
  }
  if (nearest === undefined) throw new InputError("this file has no check", { file, line });
  if (nearest.distance > 0) {
    throw new InputError(`no check is on this line; the nearest is on line ${nearest.first}`, { file, line });
  }
  return { ...nearest.session, index: nearest.index, line: nearest.first };
}
