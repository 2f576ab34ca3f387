// An item's tokens and comments, nested by their brackets, with the spaces between them settled.
import type { IToken, TokenType } from "chevrotain";
import { closes, opens } from "../brackets.ts";
import * as t from "../tokens.ts";
import type { Item } from "../tree.ts";

export interface Remark {
  readonly kind: "comment";
  readonly text: string;
  readonly beginsLine: boolean;
  readonly endsLine: boolean;
}

interface Spaced {
  /** Whether a space stands before it, unless it begins a line. */
  readonly spaced: boolean;
}

export interface Word extends Spaced {
  readonly kind: "word";
  readonly token: IToken;
  /** An infix operator or a comparison, before which a long line may break. */
  readonly joins: boolean;
}

export interface Group {
  readonly kind: "group";
  readonly open: Word;
  readonly inside: readonly Piece[];
  readonly close: Word;
}

export type Piece = Word | Group | (Remark & Spaced);

function endsTerm(token: IToken | undefined): boolean {
  return closes(token) || t.is(token, t.Identifier, t.Field, t.Text, t.Numeral, t.Wildcard, t.Nil);
}

function isSpaced(kind: Item["kind"], previous: Word, token: IToken): boolean {
  const before = previous.token;
  if (t.is(token, t.Comma, t.Semicolon, t.Stop, t.Field, t.CloseParen, t.CloseBracket)) return false;
  if (t.is(before, t.OpenParen, t.OpenGroup, t.OpenBracket, t.Bang, t.At, t.Dollar)) return false;
  if (t.is(before, t.Minus)) return previous.joins;
  if (kind === "rule") {
    if (t.is(token, t.OpenBracket) && endsTerm(before)) return false;
    return !(t.is(token, t.OpenParen) && t.is(before, t.Identifier, t.Intrinsic, t.Cast, t.TextTest));
  }
  if (kind === "directive" && (t.is(token, t.Equals) || t.is(before, t.Equals))) return false;
  return !t.is(token, t.OpenParen, t.Colon, t.CloseBrace) && !t.is(before, t.OpenBrace);
}

/** INVARIANT: the item has parsed, so its brackets match. */
export function piecesOf(kind: Item["kind"], elements: readonly (IToken | Remark)[]): Piece[] {
  const outer: { readonly open: Word; readonly pieces: Piece[] }[] = [];
  let pieces: Piece[] = [];
  let previous: Word | undefined;
  for (const element of elements) {
    const last = pieces.at(-1);
    if ("kind" in element) {
      pieces.push({ ...element, spaced: last !== undefined || t.is(previous?.token, t.OpenBrace) });
      continue;
    }
    const afterComment =
      last?.kind === "comment" && !t.is(element, t.Comma, t.Semicolon, t.Stop, t.CloseParen);
    const word: Word = {
      kind: "word",
      token: element,
      spaced: afterComment || (previous !== undefined && isSpaced(kind, previous, element)),
      joins: kind === "rule" && t.is(element, t.Infix, t.Comparator) && endsTerm(previous?.token),
    };
    previous = word;
    const enclosing = closes(element) ? outer.pop() : undefined;
    if (enclosing) {
      enclosing.pieces.push({ kind: "group", open: enclosing.open, inside: pieces, close: word });
      pieces = enclosing.pieces;
    } else if (opens(element)) {
      outer.push({ open: word, pieces });
      pieces = [];
    } else pieces.push(word);
  }
  return pieces;
}

export function isWord(piece: Piece | undefined, ...types: TokenType[]): boolean {
  return piece?.kind === "word" && t.is(piece.token, ...types);
}

/** The columns that the pieces take on one line: infinite if a comment in them ends a line. */
export function widthOf(pieces: readonly Piece[]): number {
  return pieces.reduce((total, piece) => {
    if (piece.kind === "group") return total + widthOf([piece.open, piece.close]) + widthOf(piece.inside);
    const space = piece.spaced ? 1 : 0;
    if (piece.kind === "word") return total + space + piece.token.image.length;
    return piece.endsLine || piece.text.includes("\n")
      ? Number.POSITIVE_INFINITY
      : total + space + piece.text.length;
  }, 0);
}

/** Cuts a list after each separator. A comment that ends the separator's line stays with it. */
export function splitAfter(pieces: readonly Piece[], separator: TokenType): Piece[][] {
  const parts: Piece[][] = [];
  let part: Piece[] = [];
  for (const piece of pieces) {
    const trails = piece.kind === "comment" && piece.endsLine && !piece.beginsLine;
    const last = parts.at(-1);
    if (trails && last && part.length === 0) last.push(piece);
    else part.push(piece);
    if (isWord(piece, separator)) {
      parts.push(part);
      part = [];
    }
  }
  return part.length > 0 ? [...parts, part] : parts;
}
