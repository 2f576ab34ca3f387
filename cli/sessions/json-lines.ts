// JSON Lines as a person saved them, with an error that says where a line is wrong.
import { InputError } from "../../frame/errors.ts";
import { decodeUtf8 } from "../../frame/files.ts";
import { type Line, linesIn } from "../../platform/lines.ts";
import { parseJson } from "../json.ts";

export function linesOfFile(chunks: Iterable<Buffer>, file: string): Iterable<Line> {
  return linesIn(chunks, {
    endsAtReturn: true,
    tooLong: (message, line) => new InputError(message, { file, line }),
  });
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
