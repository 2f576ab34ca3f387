import { Bytes } from "./input/bytes.ts";

/** Keeps values on disk, for conversations whose pieces are scattered through a log. */
export class Spool<Value> {
  #bytes: Bytes | undefined;
  /** Where each value starts, and where the last one ends. */
  readonly #offsets = [0];

  /** Returns the value's number. */
  add(value: Value): number {
    this.#bytes ??= Bytes.scratch();
    this.#bytes.append(Buffer.from(JSON.stringify(value)));
    return this.#offsets.push(this.#bytes.size) - 2;
  }

  get(number: number): Value {
    const [start = 0, end = 0] = this.#offsets.slice(number, number + 2);
    return JSON.parse(String(this.#bytes?.read(start, end)));
  }

  close(): void {
    this.#bytes?.close();
    this.#bytes = undefined;
  }
}
