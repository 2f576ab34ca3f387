import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { InputError } from "../../../frame/errors.ts";
import { isObject, type JsonObject } from "../json.ts";

/** The same text with a space for its byte order mark, so that offsets hold. */
export function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, " ");
}

function positionOf(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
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
    const problem = printParseErrorCode(first.error)
      .replace(/(?<=.)[A-Z]/g, " $&")
      .toLowerCase();
    throw new InputError(`this is not valid JSON: ${problem}`, { file, ...positionOf(text, first.offset) });
  }
  if (value !== undefined && !isObject(value)) throw new InputError("expected a JSON object", { file });
  return value ?? {};
}

/** For a host that ignores the whole file, hooks and all, because of one comment or final comma. */
export function parseStrictSettings(text: string, file: string, host: string): JsonObject {
  const settings = parseSettings(text, file);
  const errors: ParseError[] = [];
  parse(withoutMark(text), errors, { disallowComments: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return settings;
  const isComment = printParseErrorCode(first.error) === "InvalidCommentToken";
  const offset = isComment ? first.offset : text.lastIndexOf(",", first.offset);
  throw new InputError(
    `${host} ignores this whole file, and any hooks in it, because of this ${isComment ? "comment" : "final comma"}; remove it`,
    { file, ...positionOf(text, offset) },
  );
}
