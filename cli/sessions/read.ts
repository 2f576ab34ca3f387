import { readUtf8 } from "../files.ts";
import { isYaml, type SessionFile } from "./file.ts";
import { parseJsonLines } from "./json-lines.ts";

/** Reads JSON Lines or YAML, by the file's extension. Throws an `InputError` at the first faulty line. */
export async function readSessionFile(file: string): Promise<SessionFile> {
  const parse = isYaml(file) ? (await import("./yaml/parse.ts")).parseYaml : parseJsonLines;
  return parse(readUtf8(file), file);
}
