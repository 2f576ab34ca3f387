import type { IToken } from "chevrotain";
import type { SourceFile, Span } from "./tree.ts";

export function endOf(token: IToken): number {
  return token.startOffset + token.image.length;
}

/** Turns offsets into spans. A byte order mark takes up no column. */
export class Locator {
  readonly file: SourceFile;
  readonly #lineStarts: number[];

  constructor(file: SourceFile) {
    this.file = file;
    this.#lineStarts = [file.text.startsWith("\uFEFF") ? 1 : 0];
    for (const ending of file.text.matchAll(/\r\n?|\n/g)) {
      this.#lineStarts.push(ending.index + ending[0].length);
    }
  }

  span(start: number, end: number): Span {
    let low = 0;
    let high = this.#lineStarts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= start) low = middle;
      else high = middle - 1;
    }
    return { file: this.file, start, end, line: low + 1, column: start - (this.#lineStarts[low] ?? 0) + 1 };
  }

  /** From the start of one token to the end of another. */
  of(first: IToken, last: IToken = first): Span {
    return this.span(first.startOffset, endOf(last));
  }

  lineAt(offset: number): number {
    return this.span(offset, offset).line;
  }
}
