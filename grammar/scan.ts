// Text to tokens. A fault is reported and, where the meaning is plain, mended, so that parsing can go on.
import type { IToken, TokenType } from "chevrotain";
import { Lexer } from "./chevrotain.ts";
import { classify } from "./classify.ts";
import { syntaxLimits } from "./limits.ts";
import { isTerminated, numberKind, unknownEscapes } from "./literals.ts";
import type { Locator } from "./locator.ts";
import type { SyntaxProblem } from "./problem.ts";
import * as t from "./tokens.ts";
import type { Comment } from "./tree.ts";

export interface Scanned {
  readonly tokens: IToken[];
  readonly comments: Comment[];
  readonly problems: SyntaxProblem[];
}

const lexer = new Lexer(t.vocabulary, { positionTracking: "onlyOffset", skipValidations: true });

/** Operators of other languages, each with ours. */
const replacements: readonly (readonly [foreign: string[], ours: string, type: TokenType])[] = [
  [["&&", "&"], ",", t.Comma],
  [["||"], ";", t.Semicolon],
  [["<>", "!==", "\\=", "≠"], "!=", t.Comparison],
  [["=<", "≤"], "<=", t.Comparison],
  [["=>", "≥"], ">=", t.Comparison],
  [["==="], "=", t.Equals],
  [["\\+", "~", "¬"], "!", t.Bang],
  [["−", "–"], "-", t.Minus],
  [[":="], ":-", t.If],
];

export function scan(locator: Locator): Scanned {
  const scanned: Scanned = { tokens: [], comments: [], problems: [] };
  for (const token of lexer.tokenize(locator.file.text.replace(/^\uFEFF/, " ")).tokens) {
    if (scanned.problems.length > syntaxLimits.problems) break;
    accept(token, locator, scanned);
  }
  classify(scanned.tokens, locator, scanned.problems);
  return scanned;
}

function accept(token: IToken, locator: Locator, { tokens, comments, problems }: Scanned): void {
  const text = token.image;
  const mend = (type: TokenType, problem: SyntaxProblem): void => {
    t.retype(token, type);
    problems.push(problem);
  };
  switch (token.tokenType) {
    case t.LineComment:
    case t.BlockComment:
      comments.push({ text, span: locator.of(token) });
      return;
    case t.OpenComment: {
      const span = locator.span(token.startOffset, token.startOffset + 2);
      mend(t.Broken, { code: "comment_unterminated", span, details: {} });
      break;
    }
    case t.Text:
      checkString(token, locator, problems);
      break;
    case t.CurlyText:
      mend(/^.+[“”»"‘’']$/s.test(text) ? t.Text : t.Broken, {
        code: "quote_curly",
        span: locator.of(token),
        details: {},
      });
      break;
    case t.SingleText:
      mend(t.Text, { code: "quote_single", span: locator.of(token), details: {} });
      break;
    case t.Numeral:
      if (!numberKind(text))
        problems.push({ code: "number_malformed", span: locator.of(token), details: { text } });
      break;
    case t.Fence:
      problems.push({ code: "code_fence", span: locator.of(token), details: {} });
      return;
    case t.HashLine:
      problems.push(hashLineProblem(token, locator));
      return;
    case t.Foreign:
      // The parser names the whole declaration.
      if (tokens.at(-2)?.image === ".lattice") return;
      problems.push(mendOperator(token, tokens.at(-2), locator));
      break;
    case t.Stray: {
      const problem = strayProblem(token, locator);
      const last = problems.at(-1);
      // A run of them, such as an indent of no-break spaces, is one fault.
      if (last?.code === problem.code && last.span.end === token.startOffset) {
        problems[problems.length - 1] = { ...last, span: { ...last.span, end: problem.span.end } };
      } else problems.push(problem);
      if (problem.code === "character_invisible" && problem.details.space) return;
      t.retype(token, t.Broken);
    }
  }
  tokens.push(token);
}

function checkString(token: IToken, locator: Locator, problems: SyntaxProblem[]): void {
  const { image, startOffset } = token;
  const part = (index: number, length: number): SyntaxProblem["span"] =>
    locator.span(startOffset + index, startOffset + index + length);
  if (!isTerminated(image)) {
    t.retype(token, t.Broken);
    const curly = image.search(/[“”]/);
    if (curly >= 0) problems.push({ code: "quote_curly", span: part(curly, 1), details: {} });
    else problems.push({ code: "string_unterminated", span: locator.of(token), details: {} });
    return;
  }
  for (const { 0: sequence, index } of unknownEscapes(image).slice(0, syntaxLimits.problems)) {
    problems.push({ code: "escape_unknown", span: part(index, sequence.length), details: { sequence } });
  }
  // Such a string would silently equal nothing that its author meant.
  const undecoded = image.indexOf("\uFFFD");
  if (undecoded >= 0) problems.push({ code: "encoding_invalid", span: part(undecoded, 1), details: {} });
}

function hashLineProblem(token: IToken, locator: Locator): SyntaxProblem {
  const span = locator.of(token);
  const word =
    /^#(?:[ \t]*(?:define|undef|ifn?def|endif|pragma)|if|elif|else|error|warning|line|import)\b/.exec(
      token.image,
    );
  return word
    ? { code: "construct_unsupported", span, details: { construct: "preprocessor", text: word[0] } }
    : { code: "comment_foreign", span, details: { marker: "#" } };
}

function mendOperator(token: IToken, twoBack: IToken | undefined, locator: Locator): SyntaxProblem {
  const span = locator.of(token);
  const found = token.image;
  if (found === "<>" && t.is(twoBack, t.Colon)) {
    t.retype(token, t.Broken);
    return { code: "construct_unsupported", span, details: { construct: "lattice", text: found } };
  }
  const [, replacement = "", type = t.Broken] =
    replacements.find(([foreign]) => foreign.includes(found)) ?? [];
  t.retype(token, type);
  return { code: "operator_foreign", span, details: { found, replacement } };
}

function strayProblem(token: IToken, locator: Locator): SyntaxProblem {
  const span = locator.of(token);
  const character = token.image;
  const codePoint = `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
  if (character === "\uFFFD") return { code: "encoding_invalid", span, details: {} };
  return /[\p{Z}\p{Cc}\p{Cf}]/u.test(character)
    ? { code: "character_invisible", span, details: { codePoint, space: /\p{Z}/u.test(character) } }
    : { code: "character_unexpected", span, details: { character, codePoint } };
}
