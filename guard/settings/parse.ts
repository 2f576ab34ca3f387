import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { InputError } from "../../cli/errors.ts";
import { isObject, type JsonObject } from "../json.ts";

/** The same text with a space for its byte order mark, so that offsets hold. */
export function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, " ");
}

/** The object in a JSON file, which may have comments and final commas, or be empty. */
export function parseSettings(text: string, file: string): JsonObject {
  if (text.includes("\0")) throw new InputError("this file looks like UTF-16; save it as UTF-8", { file });
  const errors: ParseError[] = [];
  const value: unknown = parse(withoutMark(text), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  const [first] = errors;
  if (first) {
    const lines = text.slice(0, first.offset).split("\n");
    const problem = printParseErrorCode(first.error)
      .replace(/(?<=.)[A-Z]/g, " $&")
      .toLowerCase();
    throw new InputError(`this is not valid JSON: ${problem}`, {
      file,
      line: lines.length,
      column: (lines.at(-1)?.length ?? 0) + 1,
    });
  }
  if (value !== undefined && !isObject(value)) throw new InputError("expected a JSON object", { file });
  return value ?? {};
}
