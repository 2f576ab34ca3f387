import type { SessionEvent } from "../../runtime/index.ts";
import type { SessionFile } from "./file.ts";

/** One of a file's sessions. */
export interface FileSession {
  readonly file: string;
  readonly name: string | undefined;
  readonly events: SessionEvent[];
  readonly lines: number[];
}

export function sessionsOf({ file, events, lines }: SessionFile): FileSession[] {
  const sessions: FileSession[] = [];
  for (const [index, event] of events.entries()) {
    if (event.type === "session" || index === 0) {
      sessions.push({ file, name: event.type === "session" ? event.name : undefined, events: [], lines: [] });
    }
    sessions.at(-1)?.events.push(event);
    sessions.at(-1)?.lines.push(lines[index] ?? 0);
  }
  return sessions;
}
