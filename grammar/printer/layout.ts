// Where the lines of one item break. Whatever does not fit breaks at its outermost separators first.
import * as t from "../tokens.ts";
import type { Page } from "./page.ts";
import { type Group, isWord, type Piece, splitAfter, widthOf } from "./pieces.ts";

/** `spread` keeps an item on several lines although it would fit on one. */
export function layOutItem(page: Page, pieces: readonly Piece[], spread: boolean): void {
  const [heads = [], body] = splitAfter(pieces, t.If);
  if (!spread && page.fits(widthOf(pieces))) layOutRun(page, pieces, 0);
  else if (body) {
    if (page.fits(codeWidth(heads))) layOutRun(page, heads, 0);
    else layOutLines(page, splitAfter(heads, t.Comma), 0, 0);
    page.breakLine(1);
    layOutList(page, body, 1);
  } else if (pieces.some((piece) => isWord(piece, t.Pipe))) layOutBranches(page, pieces);
  else layOutRun(page, pieces, 0, spread);
}

/** The width without the comments that stand before or after. */
function codeWidth(pieces: readonly Piece[]): number {
  const isCode = (piece: Piece): boolean => piece.kind !== "comment";
  return widthOf(pieces.slice(pieces.findIndex(isCode), pieces.findLastIndex(isCode) + 1));
}

function layOutBranches(page: Page, pieces: readonly Piece[]): void {
  const [name = [], definition = []] = splitAfter(pieces, t.Equals);
  layOutRun(page, name, 0);
  const branches: Piece[][] = [[]];
  for (const piece of definition) {
    if (isWord(piece, t.Pipe)) branches.push([]);
    branches.at(-1)?.push(piece);
  }
  page.breakLine(1);
  layOutLines(page, branches, 1, 1);
}

/** One alternative a line, or one element a line if there are no alternatives. */
function layOutList(page: Page, pieces: readonly Piece[], indent: number): void {
  if (!pieces.some((piece) => isWord(piece, t.Semicolon))) {
    layOutLines(page, splitAfter(pieces, t.Comma), indent, indent);
    return;
  }
  for (const alternative of splitAfter(pieces, t.Semicolon)) {
    page.breakLine(indent);
    if (page.fits(codeWidth(alternative))) layOutRun(page, alternative, indent);
    else layOutLines(page, splitAfter(alternative, t.Comma), indent, indent + 1);
  }
}

function layOutLines(page: Page, lines: readonly Piece[][], firstIndent: number, indent: number): void {
  lines.forEach((line, index) => {
    if (index > 0) page.breakLine(indent);
    layOutRun(page, line, index > 0 ? indent : firstIndent);
  });
}

/** Pieces with no separator to break at. They break before operators, and inside brackets. */
function layOutRun(page: Page, pieces: readonly Piece[], firstIndent: number, spread = false): void {
  const lastCode = pieces.findLastIndex((piece) => piece.kind !== "comment");
  let indent = firstIndent;
  let begun = false;
  pieces.forEach((piece, index) => {
    if (piece.kind === "comment") {
      const nextIndent = begun && index < lastCode ? firstIndent + 1 : firstIndent;
      if (!piece.endsLine) page.write(piece.text, piece.spaced);
      else if (piece.beginsLine) {
        page.breakLine(nextIndent);
        page.write(piece.text, false);
      } else page.append(piece.text, true);
      if (piece.endsLine) {
        indent = nextIndent;
        page.breakLine(indent);
      }
      return;
    }
    begun = true;
    if (piece.kind === "group") {
      const width = widthOf(operandAt(pieces, index));
      layOutGroup(page, piece, indent, spread || !page.fits(width));
      return;
    }
    if (piece.joins) {
      const operand = operandAt(pieces, index, true);
      const width = widthOf(operand);
      const isAggregate = operand.some((part) => isWord(part, t.Count, t.Aggregator));
      if (!isAggregate && !page.fits(width) && page.fitsNewLine(firstIndent + 1, width)) {
        indent = firstIndent + 1;
        page.breakLine(indent);
      }
    }
    page.write(piece.token.image, piece.spaced);
  });
}

/** The pieces from `start` up to the next place where the line could break. */
function operandAt(pieces: readonly Piece[], start: number, throughGroups = false): readonly Piece[] {
  let end = start + 1;
  for (let next = pieces[end]; next && next.kind !== "comment"; next = pieces[end]) {
    if (next.kind === "group" ? !throughGroups : next.joins || isWord(pieces[end - 1], t.Comma)) break;
    end += 1;
  }
  return pieces.slice(start, end);
}

function layOutGroup(page: Page, { open, inside, close }: Group, indent: number, broken: boolean): void {
  page.write(open.token.image, open.spaced);
  if (broken && inside.length > 0) {
    page.breakLine(indent + 1);
    layOutList(page, inside, indent + 1);
    page.breakLine(indent);
  } else writeFlat(page, inside);
  page.write(close.token.image, close.spaced);
}

function writeFlat(page: Page, pieces: readonly Piece[]): void {
  for (const piece of pieces) {
    if (piece.kind === "group") writeFlat(page, [piece.open, ...piece.inside, piece.close]);
    else page.write(piece.kind === "word" ? piece.token.image : piece.text, piece.spaced);
  }
}
