/** Real commands nest a few levels deep, and each level reads its part of the text again. */
const rereadings = 6;
const allowanceForShortTexts = 500_000;
const deepestNesting = 1200;

/** Keeps the reading of one text linear in its length, and within the stack. Throws a `RangeError` when spent. */
export class Budget {
  #left: number;
  #depth = 0;

  constructor(text: string) {
    this.#left = allowanceForShortTexts + rereadings * text.length;
  }

  spend(characters: number): void {
    this.#left -= characters;
    if (this.#left < 0) throw new RangeError("the command is read again too often");
  }

  descend(): void {
    if (++this.#depth > deepestNesting) throw new RangeError("the command nests too deeply");
  }

  ascend(): void {
    this.#depth--;
  }
}
