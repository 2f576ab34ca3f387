import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { InputError } from "../frame/errors.ts";

/** Parses JSON text that begins at a line and column of `file`. A mistake is reported with its place and cause. */
export function parseJson(text: string, file: string, firstLine = 1, firstColumn = 1): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // JSON.parse does not say where it stopped.
    const errors: ParseError[] = [];
    parse(text, errors, { disallowComments: true });
    const [first] = errors;
    const lines = text.slice(0, first?.offset ?? 0).split("\n");
    throw new InputError(`not valid JSON${first ? `: ${describe(first, text)}` : ""}`, {
      file,
      line: firstLine + lines.length - 1,
      column: (lines.at(-1)?.length ?? 0) + (lines.length === 1 ? firstColumn : 1),
    });
  }
}

function describe({ error, offset, length }: ParseError, text: string): string {
  const name = printParseErrorCode(error);
  const found = text.slice(offset, offset + Math.min(length, 20));
  if (found === "" || name === "UnexpectedEndOfString") return "it ends before the value is complete";
  if (/^[“”‘’']/.test(found)) return `found the quote \`${found[0]}\` where JSON needs a straight \`"\``;
  if (/^(#|\/\/|\/\*)/.test(found)) return "JSON has no comments";
  if (found.startsWith("```")) return "remove the Markdown fence around it";
  if (/^[\]}]/.test(found) && text.slice(0, offset).trimEnd().endsWith(",")) {
    return `remove the comma before \`${found[0]}\``;
  }
  if (found.startsWith("\u00A0")) return "found a no-break space where JSON needs a plain one";
  return `${name.replace(/\B[A-Z]/g, " $&").toLowerCase()} at \`${found}\``;
}
