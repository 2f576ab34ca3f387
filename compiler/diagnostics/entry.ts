import type { Span } from "../../grammar/tree.ts";
import type { Diagnostic } from "./diagnostic.ts";
import { replacementFor } from "./replacements.ts";

/** One lower-case line with the author's text in backticks, and apart from it the advice. */
export interface Wording {
  readonly message: string;
  readonly help?: string | undefined;
}

interface Definition<Details> {
  readonly code: string;
  /** For the manual: when it is reported, and why it matters. */
  readonly explanation: string;
  readonly wording: (details: Details) => Wording;
}

/** What the manual shows of an entry. */
export interface Documented {
  readonly code: string;
  readonly severity: Diagnostic["severity"];
  readonly explanation: string;
}

export interface Entry<Details> extends Documented {
  at(span: Span, details: Details): Diagnostic;
}

export type Report = (diagnostic: Diagnostic) => void;

/** An excerpt ends this far after the start of the fault, since a whole file may be one line. */
const longestRest = 1_000;

function locate(span: Span): Pick<Diagnostic, "file" | "line" | "column" | "excerpt" | "length"> {
  const { file, start, end, line, column } = span;
  const stop = start + file.text.slice(start, start + longestRest).search(/[\r\n]|$/);
  const excerpt = file.text.slice(start - column + 1, stop);
  return { file: file.path, line, column, excerpt, length: Math.max(1, Math.min(end, stop) - start) };
}

function define<Details>(severity: Diagnostic["severity"], definition: Definition<Details>): Entry<Details> {
  const { code, explanation, wording } = definition;
  return {
    code,
    severity,
    explanation,
    at(span: Span, details: Details): Diagnostic {
      const { message, help } = wording(details);
      const place = locate(span);
      const marked = place.excerpt.slice(place.column - 1, place.column - 1 + place.length);
      const replacement = replacementFor(code, marked, details);
      return {
        code,
        severity,
        message,
        ...(help === undefined ? {} : { help }),
        ...place,
        ...(replacement && { replacement }),
      };
    },
  };
}

export function defineError<Details = void>(definition: Definition<Details>): Entry<Details> {
  return define("error", definition);
}

export function defineWarning<Details = void>(definition: Definition<Details>): Entry<Details> {
  return define("warning", definition);
}
