import { visibleLine } from "../stdlib/text/visible.ts";

/** Says on standard error how far a long run is: in one changing line on a terminal, and seldom in a log. */
export class Progress {
  readonly #stream: NodeJS.WriteStream;
  #due: number;
  #shown = false;

  constructor(stream: NodeJS.WriteStream = process.stderr) {
    this.#stream = stream;
    this.#due = Date.now() + (stream.isTTY ? 1000 : 5000);
  }

  update(describe: () => string): void {
    if (Date.now() < this.#due) return;
    const { isTTY, columns } = this.#stream;
    const text = visibleLine(describe());
    this.clear();
    this.#stream.write(isTTY ? text.slice(0, columns - 1) : `${text}\n`);
    this.#shown = isTTY;
    this.#due = Date.now() + (isTTY ? 100 : 5000);
  }

  /** Call this before printing anything else. */
  clear(): void {
    if (this.#shown) this.#stream.write("\r\u001b[K");
    this.#shown = false;
  }
}
