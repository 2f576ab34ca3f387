import { statSync } from "node:fs";
import { causeOf, InputError } from "../../frame/errors.ts";
import { readChunks, readUtf8 } from "../../frame/files.ts";
import { LongTexts, type SessionEvent } from "../../runtime/index.ts";
import { checksIn, SessionFileError } from "../../runtime/log/checks.ts";
import type { Progress } from "../progress.ts";
import { type FileSession, isYaml, type PlacedEvent, type SessionFile } from "./file.ts";
import { linesOfFile, parseLine } from "./json-lines.ts";

/** A larger file is read twice rather than held. */
const largestHeld = 2 ** 25;

/**
 * Reads JSON Lines or YAML, by the file's extension. It throws an `InputError` at the first faulty line
 * before it gives any session, so that no command acts on half of a broken file.
 */
export async function readSessions(file: string, progress?: Progress): Promise<Iterable<FileSession>> {
  const parseYaml = isYaml(file) ? (await import("./yaml/parse.ts")).parseYaml : undefined;
  const read = (): Iterable<FileSession> =>
    sessionsIn(parseYaml ? eventsOf(parseYaml(readUtf8(file), file)) : jsonEvents(file), file);
  const isHeld = (statSync(file, { throwIfNoEntry: false })?.size ?? 0) <= largestHeld;
  const held: FileSession[] = [];
  for (const session of read()) {
    validate(session);
    progress?.update(() => `reading, now at ${file}:${session.lines[0]}`);
    if (isHeld) held.push(session);
  }
  return isHeld ? held : { [Symbol.iterator]: () => read()[Symbol.iterator]() };
}

/** All the sessions of a file, held at once. */
export async function readSessionFile(file: string): Promise<SessionFile> {
  const sessions = [...(await readSessions(file))];
  return {
    file,
    events: sessions.flatMap(({ events }) => events),
    lines: sessions.flatMap(({ lines }) => lines),
    lastLines: sessions.flatMap(({ lastLines }) => lastLines),
  };
}

function* jsonEvents(file: string): Generator<PlacedEvent> {
  const texts = new LongTexts();
  for (const written of linesOfFile(readChunks(file), file)) {
    const { line } = written;
    let event = parseLine(written, file) as SessionEvent | undefined;
    try {
      event = texts.restore(event);
    } catch (error) {
      throw new InputError(causeOf(error), { file, line });
    }
    if (event !== undefined) yield { event, line, lastLine: line };
  }
}

function eventsOf({ events, lines, lastLines }: SessionFile): PlacedEvent[] {
  return events.map((event, index) => ({ event, line: lines[index] ?? 0, lastLine: lastLines[index] ?? 0 }));
}

/** The events are not yet validated. */
function* sessionsIn(placed: Iterable<PlacedEvent>, file: string): Generator<FileSession> {
  let session: (FileSession & { events: SessionEvent[]; lines: number[]; lastLines: number[] }) | undefined;
  for (const { event, line, lastLine } of placed) {
    const header = event?.type === "session" ? event : undefined;
    if (session === undefined || header) {
      if (session) yield session;
      session = { file, name: header?.name, events: [], lines: [], lastLines: [] };
    }
    session.events.push(event);
    session.lines.push(line);
    session.lastLines.push(lastLine);
  }
  if (session) yield session;
}

function validate({ file, events, lines }: FileSession): void {
  try {
    for (const _ of checksIn(events));
  } catch (error) {
    if (!(error instanceof SessionFileError)) throw error;
    throw new InputError(error.problem, { file, line: lines[error.index] });
  }
}
