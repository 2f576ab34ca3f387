// The JSON values of a log. A long list stays on disk, and gives one item at a time.
import { constants } from "node:buffer";
import { InputError, type Place } from "../../../frame/errors.ts";
import { decodeUtf8 } from "../../../frame/files.ts";
import { parseJson } from "../../json.ts";
import { linesOfFile, parseLine } from "../../sessions/json-lines.ts";
import type { Bytes } from "./bytes.ts";
import { type Range, type Token, tokensIn } from "./outline.ts";

/** A value that is parsed when it is asked for, so that a fault in it leaves the next one readable. */
export interface Item {
  readonly place: Place;
  /** The way to the value from `place`, if it is further in: `messages[3]`. */
  readonly path: string;
  read(): unknown;
}

/** Stands for a JSON list. */
export class StoredList {
  readonly items: () => Iterable<Item>;

  constructor(items: () => Iterable<Item>) {
    this.items = items;
  }
}

export function isList(value: unknown): value is StoredList | readonly unknown[] {
  return value instanceof StoredList || Array.isArray(value);
}

/** The items of a list that is at `key` in `owner`. */
export function itemsOf(list: StoredList | readonly unknown[], owner: Item, key = ""): Iterable<Item> {
  if (list instanceof StoredList) return list.items();
  const path = [owner.path, key].filter(Boolean).join(".");
  return list.map((value, index) => ({ place: owner.place, path: `${path}[${index}]`, read: () => value }));
}

/** The members that hold conversations, messages or spans. Readers take these through `itemsOf`. */
const containers =
  /^(messages|input|output|conversations|data|request|body|params|values|channel_values|batches|(resource|scope)_?(Spans|Logs)|spans|log_?Records)$/i;

/** An item of up to this many bytes is parsed in one piece. */
const largestParsed = 2 ** 22;

/** JSON Lines, or else JSON values laid out in any way. */
export function valuesIn(bytes: Bytes, file: string): StoredList {
  const document = new Document(bytes, file);
  return new StoredList(isJsonLines(bytes, file) ? () => jsonLines(bytes, file) : () => document.values());
}

/** A whole value on the first line tells, and so do two lines that begin objects, lest the first be damaged. */
function isJsonLines(bytes: Bytes, file: string): boolean {
  const start = bytes.read(0, largestParsed);
  if (/^(\xEF\xBB\xBF)?\s*[^\s[{].*\r?\n\{".*\}\r?\n|^\{".*[^,[{\s]\r?\n\{"/.test(start.toString("latin1")))
    return true;
  for (const line of linesOfFile([start], file)) {
    try {
      if (parseLine(line, file) !== undefined) return true;
    } catch {
      return false;
    }
  }
  return false;
}

function* jsonLines(bytes: Bytes, file: string): Generator<Item> {
  for (const line of linesOfFile(bytes.chunks(), file)) {
    yield { place: { file, line: line.line }, path: "", read: () => parseLine(line, file) };
  }
}

class Document {
  readonly #bytes: Bytes;
  readonly #file: string;

  constructor(bytes: Bytes, file: string) {
    this.#bytes = bytes;
    this.#file = file;
  }

  *values(): Generator<Item> {
    const head = this.#bytes.read(0, 4);
    if (head.includes(0)) decodeUtf8(head, this.#file);
    const start = head.toString().startsWith("\uFEFF") ? 3 : 0;
    for (const token of tokensIn(this.#bytes, { start, end: this.#bytes.size, line: 1, column: 1 })) {
      yield { place: this.#place(token), path: "", read: () => this.#outline(token) };
    }
  }

  #place({ line, column }: Range): Place {
    return { file: this.#file, line, column };
  }

  #parse({ start, end, line, column }: Range): unknown {
    const file = this.#file;
    if (end - start > constants.MAX_STRING_LENGTH) {
      throw new InputError("this value is too long to read: it is over 512 MB", { file, line, column });
    }
    return parseJson(decodeUtf8(this.#bytes.read(start, end), file, line), file, line, column);
  }

  #outline(token: Token): unknown {
    if (token.mark === "[") return new StoredList(() => this.#items(token));
    if (token.mark !== "{") return this.#parse(token);
    const members: [string, unknown][] = [];
    let key: string | undefined;
    for (const child of this.#children(token, ":,", "}")) {
      if (key === undefined) {
        const name = this.#parse(child);
        if (typeof name !== "string") throw this.#fault("a key in quotes is missing", child);
        key = name;
      } else {
        members.push([key, containers.test(key) ? this.#outline(child) : this.#parse(child)]);
        key = undefined;
      }
    }
    if (key !== undefined) throw this.#fault("the last key of this object has no value", token);
    return Object.fromEntries(members);
  }

  *#items(list: Token): Generator<Item> {
    for (const token of this.#children(list, ",", "]")) {
      const read = (): unknown =>
        token.end - token.start > largestParsed ? this.#outline(token) : this.#parse(token);
      yield { place: this.#place(token), path: "", read };
    }
  }

  /** What stands between a list's or an object's `separators`, which come in turn. */
  *#children(parent: Token, separators: string, close: string): Generator<Token> {
    let last = parent;
    let count = 0;
    for (const token of tokensIn(this.#bytes, {
      ...parent,
      start: parent.start + 1,
      column: parent.column + 1,
    })) {
      const separator = separators[Math.floor(count / 2) % separators.length];
      if (token.mark === close) {
        if (count > 0 && count % 2 === 0)
          throw this.#fault(`remove the \`${last.mark}\` before \`${close}\``, last);
        return;
      }
      if (count % 2 === 0) yield token;
      else if (token.mark !== separator) {
        // A comment or a curly quote has a better message of its own.
        if (!'{["'.includes(token.mark)) this.#parse(token);
        throw this.#fault(`\`${separator}\` is missing before this`, token);
      }
      last = token;
      count += 1;
    }
    throw this.#fault(`it ends before the \`${parent.mark}\` of line ${parent.line} is closed`, last);
  }

  #fault(problem: string, at: Range): InputError {
    return new InputError(`not valid JSON: ${problem}`, this.#place(at));
  }
}
