import { checksIn, SessionFileError } from "../../runtime/log/checks.ts";
import { InputError } from "../errors.ts";
import { readUtf8 } from "../files.ts";
import { isYaml, type SessionFile } from "./file.ts";
import { parseJsonLines } from "./json-lines.ts";

/** Reads JSON Lines or YAML, by the file's extension. Throws an `InputError` at the first faulty line. */
export async function readSessionFile(file: string): Promise<SessionFile> {
  const parse = isYaml(file) ? (await import("./yaml/parse.ts")).parseYaml : parseJsonLines;
  const sessions = parse(readUtf8(file), file);
  try {
    // Reading to the end validates every line, so that no command acts on half of a broken file.
    for (const _ of checksIn(sessions.events));
  } catch (error) {
    if (!(error instanceof SessionFileError)) throw error;
    throw new InputError(error.problem, { file, line: sessions.lines[error.index] });
  }
  return sessions;
}
