// Where to read on after a fault.
import type { IToken } from "chevrotain";
import { closes, opens } from "../brackets.ts";
import { endOf, type Locator } from "../locator.ts";
import * as t from "../tokens.ts";

export interface Fault {
  readonly tokens: readonly IToken[];
  readonly locator: Locator;
  /** The index of the item's first token. */
  readonly start: number;
  /** The index of the token that the parser could not take. */
  readonly at: number;
}

export function beginsLine({ tokens, locator }: Fault, index: number): boolean {
  const [previous, token] = [tokens[index - 1], tokens[index]];
  return !previous || !token || locator.lineAt(endOf(previous)) < locator.lineAt(token.startOffset);
}

/** The index after the bracket that closes the first one to open from `index` on. */
export function afterBrackets(tokens: readonly IToken[], index: number): number {
  let depth = 0;
  for (let next = index; next < tokens.length; next += 1) {
    if (opens(tokens[next])) depth += 1;
    else if (closes(tokens[next]) && --depth <= 0) return next + 1;
  }
  return tokens.length;
}

/** Whether a new item seems to begin here, although the last one has not ended. */
export function beginsItem(fault: Fault, index: number): boolean {
  const { tokens, locator, start } = fault;
  const [first, token] = [tokens[start], tokens[index]];
  if (!first || !token || t.is(token, t.DirectiveWord)) return true;
  if (!t.is(token, t.Identifier) || !t.is(tokens[index + 1], t.OpenParen) || !beginsLine(fault, index))
    return false;
  if (t.is(tokens[index - 1], t.If, t.Comma, t.Semicolon, t.Bang, t.Colon, t.OpenGroup, t.OpenBrace))
    return false;
  return locator.of(token).column <= locator.of(first).column;
}

export function nextItem(fault: Fault): number {
  const { tokens, start, at } = fault;
  for (let index = at; index < tokens.length; index += 1) {
    if (index > start && beginsItem(fault, index)) return index;
    // A dot in the middle of a line, as in `a.b(x)` or `1.`, need not end anything.
    const next = tokens[index + 1];
    const token = tokens[index];
    if (!token || !t.is(token, t.Stop)) continue;
    if (beginsLine(fault, index + 1)) return index + 1;
    if (
      next &&
      next.startOffset > endOf(token) &&
      t.is(next, t.Identifier) &&
      t.is(tokens[index + 2], t.OpenParen)
    ) {
      return index + 1;
    }
  }
  return tokens.length;
}

export function nextLine(fault: Fault, index: number): number {
  let next = index + 1;
  while (!beginsLine(fault, next)) next += 1;
  return next;
}
