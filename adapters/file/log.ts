import { fdatasync, fstatSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { setImmediate as yieldTurn } from "node:timers/promises";
import { promisify } from "node:util";
import { type LockedFile, lockWithin, tryLock } from "../../platform/lock.ts";
import {
  type Owner,
  type SharedStep,
  type StartWindows,
  type StoredLog,
  StoreError,
} from "../../runtime/index.ts";
import { freePlace, type Holder, markBusy, markIdle, takePlace } from "./descriptors.ts";
import { cut, inodeOf } from "./disk.ts";
import { Cursor, pageBytes } from "./reader.ts";
import type { StartFiles } from "./starts.ts";

const flush = promisify(fdatasync);

export interface LogOptions {
  readonly id: string;
  readonly path: string;
  readonly starts: StartFiles;
  readonly waitMilliseconds: number;
  onNotice(notice: string): void;
}

/** By real path. One that has let go of its file has no lock, and is this process's writer all the same. */
const openLogs = new Map<string, FileLog>();

export class FileLog implements StoredLog, Holder {
  readonly name: string;
  readonly #options: LogOptions;
  #file: LockedFile | undefined;
  #identity: { readonly inode: bigint; readonly realPath: string } | undefined;
  /** After the lines that count. Anything beyond is cut off before the next write. */
  #cursor: Cursor;
  /** The file's length as this writer left it. Unknown at first, after a failed write and after letting go. */
  #length: number | undefined;
  /** What a dead writer left may not have reached the disk, and is about to be relied on. */
  #needsFlush = true;

  private constructor(options: LogOptions) {
    this.name = options.path;
    this.#options = options;
    this.#cursor = new Cursor(options.path);
  }

  /** `onCreated` makes the file's name durable. */
  static async open(options: LogOptions, onCreated: () => Promise<void>): Promise<FileLog> {
    const log = new FileLog(options);
    try {
      await log.#holding(onCreated);
    } catch (error) {
      await log.close();
      throw error;
    }
    return log;
  }

  update(seen: number, step: (unseen: readonly string[]) => readonly string[]): Promise<void> {
    return this.#holding((descriptor) => this.#update(descriptor, seen, step));
  }

  /** The starts are written first, so a crash between the two files can cost a run and never allows one more. */
  updateShared(seen: number, owner: Owner, windows: StartWindows, step: SharedStep): Promise<void> {
    const { starts, id } = this.#options;
    return starts.locked(owner, (file) =>
      this.update(seen, (unseen) => {
        const result = step(unseen, file.within(windows));
        file.add(id, result.starts);
        return result.lines;
      }),
    );
  }

  readAhead(seen: number): Promise<readonly string[]> {
    return this.#holding(async (descriptor) => {
      const size = this.#checkUntouched(descriptor);
      if (seen === 0) this.#cursor = new Cursor(this.name);
      if (seen !== this.#cursor.lines || size - this.#cursor.offset <= pageBytes) return [];
      await yieldTurn();
      return this.#read(descriptor, size);
    });
  }

  letGo(): void {
    this.#file?.release();
    this.#file = this.#length = undefined;
  }

  async close(): Promise<void> {
    const { realPath = "" } = this.#identity ?? {};
    if (openLogs.get(realPath) === this) openLogs.delete(realPath);
    if (this.#file === undefined) return;
    markBusy(this);
    this.letGo();
    freePlace();
  }

  async #holding<Result>(work: (descriptor: number) => Promise<Result>): Promise<Result> {
    markBusy(this);
    this.#file ??= await this.#take();
    try {
      return await work(this.#file.descriptor);
    } finally {
      markIdle(this);
    }
  }

  async #take(): Promise<LockedFile> {
    await takePlace();
    let file: LockedFile | undefined;
    try {
      file = await lockWithin(this.#options.waitMilliseconds, () => this.#tryLock());
      if (file === undefined)
        throw new StoreError(
          `${this.name}: the session is locked by another writer, which must close it first`,
        );
      if (this.#identity === undefined) {
        this.#identity = { inode: inodeOf(file.descriptor), realPath: realpathSync(this.name) };
        openLogs.set(this.#identity.realPath, this);
      } else if (!this.#isOn(file.descriptor)) throw this.#gone();
      return file;
    } catch (error) {
      file?.release();
      freePlace();
      throw this.#identity !== undefined && (error as NodeJS.ErrnoException).code === "ENOENT"
        ? this.#gone()
        : error;
    }
  }

  async #tryLock(): Promise<LockedFile | undefined> {
    const file = await tryLock(this.name, this.#identity === undefined);
    if (file === undefined || this.#identity !== undefined) return file;
    const other = openLogs.get(realpathSync(this.name));
    if (other === undefined || !other.#isOn(file.descriptor)) return file;
    file.release();
    return undefined;
  }

  /** A deleted file's inode may be given to the next, so the content must match too. */
  #isOn(descriptor: number): boolean {
    return inodeOf(descriptor) === this.#identity?.inode && this.#cursor.isIn(descriptor);
  }

  async #update(
    descriptor: number,
    seen: number,
    step: (unseen: readonly string[]) => readonly string[],
  ): Promise<void> {
    const size = this.#checkUntouched(descriptor);
    if (seen < this.#cursor.lines) this.#cursor = new Cursor(this.name);
    const above = this.#cursor.lines;
    const pages: string[][] = [];
    while (this.#cursor.offset < size && pages.at(-1)?.length !== 0) pages.push(this.#read(descriptor, size));
    this.#length = size;
    // If the lines are damaged, `step` throws and the file stays as it is.
    const lines = step(pages.flat().slice(seen - above));
    const isTorn = this.#cursor.offset < size;
    if (lines.length > 0 || isTorn || this.#needsFlush) await this.#append(descriptor, lines, isTorn);
  }

  #read(descriptor: number, size: number): string[] {
    this.#needsFlush = true;
    return this.#cursor.read(descriptor, size);
  }

  async #append(descriptor: number, lines: readonly string[], isTorn: boolean): Promise<void> {
    const cursor = this.#cursor;
    const place = `${this.name}:${cursor.lines + 1}`;
    this.#checkUntouched(descriptor);
    // Until the write has succeeded, the next call must read the file from its start.
    this.#cursor = new Cursor(this.name);
    this.#length = undefined;
    const bytes = cursor.bytesOf(lines);
    try {
      if (isTorn) cut(this.name, descriptor, cursor.offset);
      writeFileSync(descriptor, bytes);
      await flush(descriptor);
    } catch (error) {
      // After a failed flush the lines may be readable and yet not on the disk.
      cut(this.name, descriptor, cursor.offset);
      throw error;
    }
    cursor.advance(lines.length, bytes);
    this.#cursor = cursor;
    this.#length = cursor.offset;
    this.#needsFlush = false;
    this.#checkUntouched(descriptor);
    if (isTorn)
      this.#options.onNotice(
        `${place}: dropped a torn write at the end of the file; it was never acknowledged`,
      );
  }

  /** The lock does not stop `delete`, an editor, or a writer on another machine. Gives the file's size. */
  #checkUntouched(descriptor: number): number {
    const held = fstatSync(descriptor, { bigint: true });
    if (statSync(this.name, { bigint: true, throwIfNoEntry: false })?.ino !== held.ino) throw this.#gone();
    if (this.#length !== undefined && Number(held.size) !== this.#length)
      throw new StoreError(
        `${this.name}: something else wrote to the session while it was open; open it again`,
      );
    return Number(held.size);
  }

  #gone(): StoreError {
    return new StoreError(`${this.name}: the session was deleted or replaced while it was open`, {
      isStale: true,
    });
  }
}
