import { attachAnnotations, readAnnotation } from "./annotations.ts";
import { syntaxLimits } from "./limits.ts";
import { Locator } from "./locator.ts";
import { PolicyParser } from "./parser/items.ts";
import type { SyntaxProblem } from "./problem.ts";
import { scan } from "./scan.ts";
import type { Comment, Name, SourceFile, SyntaxTree } from "./tree.ts";

export type { SyntaxProblem } from "./problem.ts";

export interface Parsed {
  /** Without the items that could not be read. */
  readonly tree: SyntaxTree;
  /** Errors, in source order. */
  readonly problems: SyntaxProblem[];
  /** The names in the items left out. A later error about one of these may only be an echo. */
  readonly skippedNames: readonly Name[];
}

const parser = new PolicyParser(false);

/** Never throws, whatever the text. */
export function parse(file: SourceFile): Parsed {
  const refusal = unreadable(file);
  if (refusal) return { tree: { file, items: [], comments: [] }, problems: [refusal], skippedNames: [] };
  const locator = new Locator(file);
  const { tokens, comments, problems: lexical } = scan(locator);
  const { items, problems, skippedNames } = parser.read(tokens, locator);
  return {
    tree: { file, items: attachAnnotations(items, comments), comments },
    problems: firstProblems([...lexical, ...comments.flatMap(undecodedAnnotation), ...problems]),
    skippedNames,
  };
}

function unreadable(file: SourceFile): SyntaxProblem | undefined {
  const span = { file, start: 0, end: 0, line: 1, column: 1 };
  // Read as UTF-8, UTF-16 has a NUL beside each ASCII character, after a mark that does not decode.
  if (/^(?:\uFFFD\uFFFD|[^\0]?\0[^\0]?\0)/.test(file.text) && file.text.includes("\0")) {
    return { code: "encoding_utf16", span, details: {} };
  }
  const limit = syntaxLimits.sourceLength;
  return file.text.length > limit ? { code: "source_too_large", span, details: { limit } } : undefined;
}

/** Other comments may hold anything, but an annotation's text is shown to users. */
function undecodedAnnotation(comment: Comment): SyntaxProblem[] {
  const isDamaged = comment.text.includes("\uFFFD") && readAnnotation(comment) !== undefined;
  return isDamaged ? [{ code: "encoding_invalid", span: comment.span, details: {} }] : [];
}

function firstProblems(problems: SyntaxProblem[]): SyntaxProblem[] {
  const limit = syntaxLimits.problems;
  const next = problems.sort((a, b) => a.span.start - b.span.start)[limit];
  if (next === undefined) return problems;
  return [
    ...problems.slice(0, limit),
    { code: "syntax_errors_too_many", span: next.span, details: { limit } },
  ];
}
