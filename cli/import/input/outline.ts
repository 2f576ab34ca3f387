// Finds where the values of a JSON text begin and end, without building them. `JSON.parse` judges each one.
import type { Bytes } from "./bytes.ts";

export interface Range {
  readonly start: number;
  readonly end: number;
  readonly line: number;
  readonly column: number;
}

export interface Token extends Range {
  /** Its first character: a bracket, a quote, a comma, a colon, or the start of a number or a word. */
  readonly mark: string;
}

const kinds = { word: 0, space: 1, lineFeed: 2, quote: 3, open: 4, close: 5, separator: 6 } as const;
const kindOf = new Uint8Array(256);
for (const [characters, kind] of [
  [" \t\r", kinds.space],
  ["\n", kinds.lineFeed],
  ['"', kinds.quote],
  ["[{", kinds.open],
  ["]}", kinds.close],
  [",:", kinds.separator],
] as const) {
  for (const byte of Buffer.from(characters)) kindOf[byte] = kind;
}
const [quote, backslash, lineFeed] = Buffer.from('"\\\n');

/**
 * The outermost tokens of a range. A list or an object is one token, whatever it holds. A value that is cut
 * short ends with the range, or for a string with its line.
 */
export function* tokensIn(bytes: Bytes, range: Range): Generator<Token> {
  const scanner = new Scanner(range);
  for (const chunk of bytes.chunks(range.start, range.end)) yield* scanner.scan(chunk);
  yield* scanner.end();
}

class Scanner {
  #offset: number;
  #line: number;
  #lineStart: number;
  #depth = 0;
  #isQuoted = false;
  #isEscaped = false;
  #open: Omit<Token, "end"> | undefined;

  constructor({ start, line, column }: Range) {
    this.#offset = start;
    this.#line = line;
    this.#lineStart = start - column + 1;
  }

  scan(chunk: Buffer): Token[] {
    const tokens: Token[] = [];
    for (let at = 0; at < chunk.length; at++) {
      if (this.#isQuoted) {
        at = this.#stringEnd(chunk, at);
        if (at === chunk.length) break;
        this.#isQuoted = false;
        if (chunk[at] === lineFeed) this.#depth = 0;
        if (this.#depth === 0) this.#close(at + 1, tokens);
        if (chunk[at] === quote) continue;
      }
      const byte = chunk[at] as number;
      const kind = kindOf[byte];
      if (this.#depth === 0) {
        if (kind !== kinds.word) this.#close(at, tokens);
        if (kind !== kinds.space && kind !== kinds.lineFeed) this.#begin(at, byte);
      }
      if (kind === kinds.quote) this.#isQuoted = true;
      else if (kind === kinds.open) this.#depth++;
      else if (kind === kinds.lineFeed) {
        this.#line++;
        this.#lineStart = this.#offset + at + 1;
      } else if (kind === kinds.close || kind === kinds.separator) {
        if (kind === kinds.close && this.#depth > 0) this.#depth--;
        if (this.#depth === 0) this.#close(at + 1, tokens);
      }
    }
    this.#offset += chunk.length;
    return tokens;
  }

  end(): Token[] {
    const tokens: Token[] = [];
    this.#close(0, tokens);
    return tokens;
  }

  /** Nearly every byte of a log is in a string, so this is the loop that counts. */
  #stringEnd(chunk: Buffer, from: number): number {
    let at = this.#isEscaped ? from + 1 : from;
    for (const { length } = chunk; at < length; at++) {
      const byte = chunk[at];
      if (byte === quote || byte === lineFeed) break;
      if (byte === backslash) at++;
    }
    this.#isEscaped = at > chunk.length;
    return Math.min(at, chunk.length);
  }

  #begin(at: number, byte: number): void {
    const start = this.#offset + at;
    this.#open ??= {
      mark: String.fromCharCode(byte),
      start,
      line: this.#line,
      column: start - this.#lineStart + 1,
    };
  }

  #close(at: number, tokens: Token[]): void {
    if (this.#open) tokens.push({ ...this.#open, end: this.#offset + at });
    this.#open = undefined;
  }
}
