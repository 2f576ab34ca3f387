// The formatter moves only white space. It writes the file's own tokens, so literals, parentheses and
// comments stay as they were typed.
import type { IToken } from "chevrotain";
import { Locator } from "../locator.ts";
import { scan } from "../scan.ts";
import type { Comment, Item, Span, SyntaxTree } from "../tree.ts";
import { layOutItem } from "./layout.ts";
import { Page } from "./page.ts";
import { piecesOf, type Remark, widthOf } from "./pieces.ts";

/** An item with its tokens and the comments among them, or a comment between items. */
interface Block {
  readonly span: Span;
  readonly item?: Item;
  readonly elements: (IToken | Remark)[];
}

/** Keeps the file's byte order mark and its kind of line ending. INVARIANT: the file has no syntax error. */
export function print(tree: SyntaxTree): string {
  const { text } = tree.file;
  const locator = new Locator(tree.file);
  const page = new Page();
  let previous: Block | undefined;
  for (const block of blocksOf(tree, scan(locator).tokens)) {
    const gap = previous ? block.span.line - locator.lineAt(previous.span.end) : 1;
    const pieces = piecesOf(block.item?.kind ?? "rule", block.elements);
    const spread = locator.lineAt(block.span.end) > block.span.line;
    if (gap > 1) page.blankLine();
    else if (gap === 1) page.breakLine(0);
    else if (
      previous?.item &&
      block.item &&
      !(isFact(previous) && isFact(block) && page.fits(widthOf(pieces) + 1))
    ) {
      page.breakLine(0);
    } else page.append("", true);

    const kind = block.item?.kind;
    if (kind === undefined || kind === "hint")
      page.write(tidy(text.slice(block.span.start, block.span.end)), false);
    else layOutItem(page, pieces, spread && kind !== "directive" && !isFact(block));
    previous = block;
  }
  const ending = /\r\n|\n/.exec(text)?.[0] ?? "\n";
  return (text.startsWith("\uFEFF") ? "\uFEFF" : "") + page.lines.map((line) => line + ending).join("");
}

function isFact({ item }: Block): boolean {
  return item?.kind === "rule" && item.body === undefined;
}

function tidy(text: string): string {
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join("\n");
}

function remarkOf({ text, span }: Comment): Remark {
  const matchesAt = (pattern: RegExp, offset: number): boolean => {
    pattern.lastIndex = offset;
    return pattern.test(span.file.text);
  };
  return {
    kind: "comment",
    text: tidy(text),
    beginsLine: matchesAt(/(?<=[\r\n][ \t\f\v]*)/y, span.start),
    endsLine: matchesAt(/[ \t\f\v]*[\r\n]/y, span.end),
  };
}

function blocksOf({ items, comments }: SyntaxTree, tokens: readonly IToken[]): Block[] {
  const startOf = (part: Item | Comment | IToken): number =>
    "span" in part ? part.span.start : part.startOffset;
  const blocks: Block[] = [];
  // The sort is stable, so an item comes before its first token.
  for (const part of [...items, ...comments, ...tokens].sort((a, b) => startOf(a) - startOf(b))) {
    const last = blocks.at(-1);
    const enclosing = last && startOf(part) < last.span.end ? last : undefined;
    if (!("span" in part)) enclosing?.elements.push(part);
    else if (!enclosing)
      blocks.push({ span: part.span, elements: [], ...("kind" in part && { item: part }) });
    else if (!("kind" in part)) enclosing.elements.push(remarkOf(part));
  }
  return blocks;
}
