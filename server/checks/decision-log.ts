import type { Writable } from "node:stream";
import { jsonLine } from "../../frame/output.ts";

const flushMilliseconds = 20;
const backlogBytes = 16 * 2 ** 20;

/** Writes a line of JSON for each decision, after its reply. A reader that stalls loses lines, and is told. */
export class DecisionLog {
  readonly #stream: Writable;
  #entries: object[] = [];
  #dropped = 0;

  constructor(stream: Writable) {
    this.#stream = stream;
  }

  add(entry: object): void {
    if (this.#entries.push(entry) === 1) setTimeout(() => this.flush(), flushMilliseconds);
  }

  flush(): void {
    const entries = this.#entries.splice(0);
    if (this.#stream.writableLength > backlogBytes) {
      this.#dropped += entries.length;
      return;
    }
    if (this.#dropped > 0) entries.unshift({ at: new Date(), dropped: this.#dropped });
    this.#dropped = 0;
    if (entries.length > 0) this.#stream.write(entries.map((entry) => `${jsonLine(entry)}\n`).join(""));
  }
}
