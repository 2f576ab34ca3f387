// Settles what each word and `(` is from its neighbours, so that the parser never has to backtrack.
import type { IToken, TokenType } from "chevrotain";
import { type Brackets, pairBrackets } from "./brackets.ts";
import type { Locator } from "./locator.ts";
import type { SyntaxProblem } from "./problem.ts";
import * as t from "./tokens.ts";

function table(...rows: [TokenType, string][]): ReadonlyMap<string, TokenType> {
  return new Map(rows.flatMap(([type, words]) => words.split(" ").map((word) => [word, type] as const)));
}

const directives = table(
  [t.Decl, ".decl"],
  [t.Type, ".type"],
  [t.PrimitiveType, ".number_type .symbol_type"],
  [t.Functor, ".functor"],
  [t.InputOutput, ".input .output .printsize"],
  [t.Plan, ".plan"],
  [t.Pragma, ".pragma"],
  [t.Once, ".once"],
);

const reserved = table(
  [t.Wildcard, "_"],
  [t.Nil, "nil"],
  [t.Truth, "true false"],
  [t.InfixWord, "band bor bxor bshl bshr bshru land lor lxor"],
  [t.PrefixWord, "bnot lnot"],
  [t.Count, "count"],
  [t.Aggregator, "sum min max mean"],
);

/** Keywords only before `(`. */
const called = table(
  [t.Intrinsic, "cat strlen substr range to_string to_number to_unsigned to_float"],
  [t.Cast, "as"],
  [t.TextTest, "contains match"],
);

/** Keywords only after the columns of a declaration. */
const qualifiers = table([
  t.Qualifier,
  "inline no_inline magic no_magic btree btree_delete brie overridable input output printsize stateful",
]);

export function classify(tokens: readonly IToken[], locator: Locator, problems: SyntaxProblem[]): void {
  const brackets = pairBrackets(tokens);
  tokens.forEach((token, index) => {
    if (token.tokenType === t.Directive) t.retype(token, directives.get(token.image) ?? t.Directive);
    if (token.tokenType !== t.Identifier) return;
    t.retype(token, wordType(token.image, tokens, index, brackets));
    if (token.tokenType === t.Bang)
      problems.push({ code: "negation_word", span: locator.of(token), details: {} });
  });
  markGroups(tokens, brackets);
}

function wordType(word: string, tokens: readonly IToken[], index: number, brackets: Brackets): TokenType {
  const previous = tokens[index - 1];
  const next = tokens[index + 1];
  if (t.is(previous, t.At, t.Dollar)) return t.Identifier;
  if (/^not$/i.test(word) && isNegation(tokens, index, brackets)) return t.Bang;
  if (t.is(next, t.OpenParen)) {
    // `min(a, b)` compares two terms, and `min (a) : …` is an aggregate.
    if ((word === "min" || word === "max") && brackets.lists.has(index + 1)) return t.Intrinsic;
    return called.get(word) ?? reserved.get(word) ?? t.Identifier;
  }
  const afterColumns =
    t.is(previous, t.CloseParen, t.Qualifier) || (t.is(previous, t.Word) && t.is(tokens[index - 2], t.Colon));
  return (afterColumns ? qualifiers.get(word) : undefined) ?? reserved.get(word) ?? t.Identifier;
}

/** `not` is a legal name, so it is taken for `!` only where a name would be an error. */
function isNegation(tokens: readonly IToken[], index: number, { closers }: Brackets): boolean {
  const next = tokens[index + 1];
  if (!t.is(tokens[index - 1], t.If, t.Comma, t.Semicolon, t.OpenParen, t.OpenBrace)) return false;
  if (t.is(next, t.At, t.Dollar, t.Bang, t.Text, t.Numeral)) return true;
  if (t.is(next, t.Identifier)) return !reserved.has(next?.image ?? "");
  // The arguments of a relation named `not` would hold no condition, except after an aggregate's colon.
  for (let inner = index + 2; inner < (closers.get(index + 1) ?? 0); inner += 1) {
    if (t.is(tokens[inner], t.Colon)) return false;
    if (t.is(tokens[inner], t.Comparator) || beginsAtom(tokens, inner)) return true;
  }
  return false;
}

function beginsAtom(tokens: readonly IToken[], index: number): boolean {
  const word = tokens[index]?.image ?? "";
  const isTerm =
    t.is(tokens[index - 1], t.At, t.Dollar) ||
    reserved.has(word) ||
    (called.get(word) ?? t.TextTest) !== t.TextTest;
  return t.is(tokens[index], t.Identifier) && t.is(tokens[index + 1], t.OpenParen) && !isTerm;
}

/** Where a condition may begin, `(` holds conditions unless what follows its `)` carries on a term. */
function markGroups(tokens: readonly IToken[], { closers }: Brackets): void {
  const holdsConditions: boolean[] = [];
  tokens.forEach((token, index) => {
    const previous = tokens[index - 1];
    if (t.is(token, t.Stop, t.DirectiveWord)) holdsConditions.length = 0;
    else if (t.is(token, t.If)) holdsConditions.splice(0, holdsConditions.length, true);
    else if (t.is(token, t.OpenBrace, t.OpenBracket)) holdsConditions.push(t.is(token, t.OpenBrace));
    else if (t.is(token, t.CloseParen, t.CloseBrace, t.CloseBracket)) holdsConditions.pop();
    else if (t.is(token, t.OpenParen)) {
      const after = tokens[(closers.get(index) ?? tokens.length) + 1];
      const isGroup =
        holdsConditions.at(-1) === true &&
        t.is(previous, t.If, t.Comma, t.Semicolon, t.Bang, t.OpenGroup, t.OpenBrace) &&
        !t.is(after, t.Infix, t.Caret, t.Comparator);
      if (isGroup) t.retype(token, t.OpenGroup);
      holdsConditions.push(isGroup);
    }
  });
}
