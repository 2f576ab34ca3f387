import type { IToken } from "chevrotain";
import * as t from "./tokens.ts";

export interface Brackets {
  /** By the index of an opening bracket: the index of the one that closes it. */
  readonly closers: ReadonlyMap<number, number>;
  /** The opening brackets that hold a comma of their own. */
  readonly lists: ReadonlySet<number>;
}

export function opens(token: IToken | undefined): boolean {
  return t.is(token, t.OpenParen, t.OpenGroup, t.OpenBracket, t.OpenBrace);
}

export function closes(token: IToken | undefined): boolean {
  return t.is(token, t.CloseParen, t.CloseBracket, t.CloseBrace);
}

/** No bracket reaches past the end of a rule, so one that is left open spoils that rule alone. */
export function pairBrackets(tokens: readonly IToken[]): Brackets {
  const closers = new Map<number, number>();
  const lists = new Set<number>();
  const open: number[] = [];
  tokens.forEach((token, index) => {
    const innermost = open.at(-1);
    if (opens(token)) open.push(index);
    else if (innermost === undefined) return;
    else if (t.is(token, t.Comma)) lists.add(innermost);
    else if (t.is(token, t.Stop, t.If)) open.length = 0;
    else if (closes(token)) {
      closers.set(innermost, index);
      open.pop();
    }
  });
  return { closers, lists };
}
