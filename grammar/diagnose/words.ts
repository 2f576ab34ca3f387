// Words that are used as another language would use them.
import type { IToken } from "chevrotain";
import { closes } from "../brackets.ts";
import * as t from "../tokens.ts";
import { type Diagnosis, openBrackets, type Scene, unsupported } from "./scene.ts";

const foreignWords: ReadonlyMap<string, string> = new Map([
  ["and", ","],
  ["or", ";"],
  ["|", ";"],
  ["if", ":-"],
  ["is", "="],
  ["mod", "%"],
]);

/** `f(x)` where a value should stand, or compared with one. */
export function bareCall({
  tokens,
  start,
  at,
  token,
  previous,
  expected,
  span,
}: Scene): Diagnosis | undefined {
  let index = -1;
  if (t.is(token, t.OpenParen) && t.is(previous, t.Identifier) && !t.is(tokens[start], t.DirectiveWord))
    index = at - 1;
  else if (t.is(token, t.Comparator, t.Infix) && t.is(previous, t.CloseParen) && expected.includes("`;`")) {
    index = (openBrackets(tokens, start, at - 1).at(-1) ?? 0) - 1;
  }
  const callee = tokens[index];
  if (!callee || !t.is(callee, t.Identifier) || t.is(tokens[index - 1], t.At, t.Dollar)) return undefined;
  if (token?.image === "%") return undefined;
  const name = callee.image;
  if (name === "ord" || name === "autoinc") return { problem: unsupported(name, span(index)) };
  return { problem: { code: "functor_unmarked", span: span(index), details: { name } } };
}

export function foreignWord({ start, at, token, next, expected, span }: Scene): Diagnosis | undefined {
  if (at === start || !token) return undefined;
  const arrow =
    expected.startsWith("`:-`") && (token.image === ":" || (token.image === "<" && next?.image === "-"));
  const found = arrow && token.image === "<" ? "<-" : token.image;
  const replacement = arrow ? ":-" : foreignWords.get(found.toLowerCase());
  if (replacement === undefined || (found === "|" && !expected.includes("`;`"))) return undefined;
  const where = span(at, found === "<-" ? at + 1 : at);
  return { problem: { code: "operator_foreign", span: where, details: { found, replacement } } };
}

export function reservedWord({
  tokens,
  start,
  at,
  token,
  previous,
  next,
  expected,
  span,
}: Scene): Diagnosis | undefined {
  const endsTerm = (after: IToken | undefined): boolean =>
    closes(after) || t.is(after, t.Comma, t.Semicolon, t.Stop, t.Comparator, t.Infix, t.Field);
  const namesRelation = at === start || t.is(tokens[start], t.DirectiveWord);
  let index = -1;
  if (t.is(previous, t.Count, t.Aggregator, t.PrefixWord) && endsTerm(token)) index = at - 1;
  else if (t.is(token, t.InfixWord) && endsTerm(next)) index = at;
  else if (t.is(token, t.Keyword) && namesRelation && (expected.includes("name") || t.is(next, t.OpenParen)))
    index = at;
  const word = tokens[index]?.image;
  return word ? { problem: { code: "word_reserved", span: span(index), details: { word } } } : undefined;
}
