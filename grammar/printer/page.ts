const lineWidth = 100;
const indentWidth = 4;

/** Collects lines. A break takes effect at the next text, so that a comment can still join the line before. */
export class Page {
  readonly #lines: string[] = [];
  #line = "";
  #pendingIndent: number | undefined = 0;
  #pendingBlank = false;

  breakLine(indent: number): void {
    this.#pendingIndent = indent;
  }

  blankLine(): void {
    this.#pendingIndent = 0;
    this.#pendingBlank = true;
  }

  /** Whether this much fits from here on. */
  fits(width: number): boolean {
    return this.#pendingIndent === undefined
      ? this.#line.length + width <= lineWidth
      : this.fitsNewLine(this.#pendingIndent, width);
  }

  /** A width counts a space at its start, which a new line drops. */
  fitsNewLine(indent: number, width: number): boolean {
    return indent * indentWidth + width - (indent > 0 ? 1 : 0) <= lineWidth;
  }

  write(text: string, spaced: boolean): void {
    if (this.#pendingIndent === undefined) {
      this.append(text, spaced);
      return;
    }
    if (this.#line !== "") this.#lines.push(this.#line, ...(this.#pendingBlank ? [""] : []));
    this.#line = " ".repeat(this.#pendingIndent * indentWidth);
    this.#pendingIndent = undefined;
    this.#pendingBlank = false;
    this.append(text, false);
  }

  /** Adds to the last line, even if a break is due. */
  append(text: string, spaced: boolean): void {
    const [first, ...more] = text.split("\n");
    this.#line += spaced ? ` ${first}` : first;
    for (const line of more) {
      this.#lines.push(this.#line);
      this.#line = line;
    }
  }

  get lines(): readonly string[] {
    return this.#line === "" ? this.#lines : [...this.#lines, this.#line];
  }
}
