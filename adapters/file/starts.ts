// The shared starts of each owner are in a file of their own, under `starts/`.
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { linesIn } from "../../platform/lines.ts";
import { lockWithin, tryLock } from "../../platform/lock.ts";
import {
  type NewStart,
  type Owner,
  type SharedStart,
  type StartWindows,
  StoreError,
} from "../../runtime/index.ts";
import { digestOf, parsedLine } from "../stores/listing.ts";
import { Turns } from "../stores/turns.ts";
import { flushFolder, unlessMissing } from "./disk.ts";

interface Row extends NewStart {
  readonly session: string;
}

const waitMilliseconds = 10_000;
/** Below this, starts that have left their window are kept, in case a longer window comes to ask. */
const fewStarts = 1000;

const turns = new Turns();

export class StartFiles {
  readonly folder: string;

  constructor(root: string) {
    this.folder = join(root, "starts");
  }

  /** Runs `work` with every other user of the owner's starts shut out, in this process or another. */
  locked<Result>(owner: Owner, work: (file: StartFile) => Promise<Result>): Promise<Result> {
    const digest = digestOf(owner);
    // A file that is replaced cannot carry its own lock. Owners share sixteen, so that none is left to erase.
    const lockPath = join(this.folder, `${digest[0]}.lock`);
    const late = (): Error =>
      new StoreError(`${lockPath}: another writer has held the shared starts for ${waitMilliseconds} ms`);
    return turns.take(lockPath, waitMilliseconds, late, async () => {
      if (await mkdir(this.folder, { recursive: true, mode: 0o700 })) flushFolder(dirname(this.folder));
      const lock = await lockWithin(waitMilliseconds, () => tryLock(lockPath));
      if (lock === undefined) throw late();
      try {
        // Not `.jsonl`, which the commands would take for a session file.
        const path = join(this.folder, `${digest}.starts`);
        return await work(new StartFile(path, await readFile(path).catch(unlessMissing)));
      } finally {
        lock.release();
      }
    });
  }
}

/** It is replaced whole, so a crash leaves it as it was before or after. */
export class StartFile {
  readonly #path: string;
  #rows: readonly Row[];

  constructor(path: string, contents: Buffer | undefined) {
    this.#path = path;
    this.#rows = [...linesIn(contents ? [contents] : [])].flatMap(({ line, bytes }) => {
      const text = bytes.toString();
      return text.trim() === "" ? [] : rowOf(text, `${path}:${line}`);
    });
  }

  within(windows: StartWindows): SharedStart[] {
    return this.#rows
      .map(({ start }) => start)
      .filter(([, tool, , time]) => time > (windows.get(tool) ?? Number.POSITIVE_INFINITY));
  }

  add(session: string, starts: readonly NewStart[]): void {
    const [first] = starts;
    if (first === undefined) return;
    const now = Math.min(first.start[3], Date.now() / 1000);
    const kept = this.#rows.filter(
      ({ until }, place) => until > now || place >= this.#rows.length - fewStarts,
    );
    this.#replace([...kept, ...starts.map((start) => ({ session, ...start }))]);
  }

  remove(session: string): void {
    const kept = this.#rows.filter((row) => row.session !== session);
    if (kept.length < this.#rows.length) this.#replace(kept);
  }

  #replace(rows: readonly Row[]): void {
    const draft = `${this.#path}.new`;
    if (rows.length === 0) for (const path of [draft, this.#path]) rmSync(path, { force: true });
    else {
      writeFileSync(draft, rows.map((row) => `${JSON.stringify(row)}\n`).join(""), {
        mode: 0o600,
        flush: true,
      });
      renameSync(draft, this.#path);
    }
    flushFolder(dirname(this.#path));
    this.#rows = rows;
  }
}

function rowOf(line: string, place: string): Row {
  const row = parsedLine(line) as Partial<Row>;
  if (!Array.isArray(row.start) || typeof row.start[3] !== "number")
    throw new StoreError(`${place}: this line is not a shared start`);
  return row as Row;
}
