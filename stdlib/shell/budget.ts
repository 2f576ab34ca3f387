/** Real commands nest a few levels deep, and each level reads its part of the text again. */
const rereadings = 6;
const allowanceForShortTexts = 500_000;
const deepestNesting = 1200;
const mostHereDocs = 10_000;
// A parsed command takes about a kilobyte, so ten megabytes of short ones would exhaust the heap.
const mostSeparators = 1_000_000;
const mostWords = 300_000;
/** Skipping over a character costs the parser much less than reading it. */
const costOfSkipping = 1 / 16;

/** Keeps the reading of one text linear in its length, and within the stack. Throws a `RangeError` when spent. */
export class Budget {
  #left: number;
  #depth = 0;
  #words = 0;

  constructor(text: string) {
    this.#left = allowanceForShortTexts + rereadings * text.length;
  }

  spend(characters: number): void {
    this.#left -= characters;
    if (this.#left < 0) throw new RangeError("the command is read again too often");
  }

  /**
   * Pays in advance for what the parser does with `text` before it returns: it skips over the inside of a
   * substitution once for each one around it, and compares each here-doc of a line with all those before.
   */
  spendOnParsing(text: string): void {
    this.spend(text.length + 1);
    if (text.length > mostSeparators && text.replace(/[^;&|(`\n]+/g, "").length > mostSeparators) {
      throw new RangeError("the command has too many parts");
    }
    let open = 0;
    let hereDocs = 0;
    let previous = 0;
    for (const { 0: token, index } of `${text})`.matchAll(/[$<>]\(|\)|<<<?/g)) {
      this.spend(open * (index - previous) * costOfSkipping);
      previous = index;
      if (token === ")") open = Math.max(0, open - 1);
      else if (token.endsWith("(")) open++;
      else if (token === "<<" && ++hereDocs > mostHereDocs)
        throw new RangeError("the command has too many here-docs");
    }
  }

  countWord(): void {
    if (++this.#words > mostWords) throw new RangeError("the command has too many words");
  }

  descend(): void {
    if (++this.#depth > deepestNesting) throw new RangeError("the command nests too deeply");
  }

  ascend(): void {
    this.#depth--;
  }
}
