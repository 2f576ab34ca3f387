import { causeOf } from "../../frame/errors.ts";
import { warn } from "../../frame/output.ts";
import type { StoredLog } from "../../runtime/index.ts";

type Step = (unseen: readonly string[]) => readonly string[];

/** Runs the part of a check that holds the thread. `backlog` is the length of the lines that are new to the policy. */
export type Supervise = (evaluate: () => readonly string[], backlog: number) => readonly string[];

const flushMilliseconds = 200;

/**
 * Stands between a session and its log, to supervise checks and to answer them before their lines are on the
 * disk. A check changes no fact, so a kill can cost only its line. After a failure the log takes no more.
 */
export class ServedLog implements StoredLog {
  readonly name: string;
  /** Set for the length of a check. */
  supervise: Supervise | undefined;
  /** The session reports a failure in its own words, and this is the cause. */
  failure: unknown;
  /** The length of the lines since the latest check. All is new to a policy that has yet to decide. */
  backlog = Number.POSITIVE_INFINITY;
  /** Lines of the server's own for the next write. The session reads them as it would another writer's. */
  readonly notes: string[] = [];
  readonly #log: StoredLog;
  readonly #isShared: boolean;
  readonly #admit: (header: string) => void;
  #linesStored = 0;
  #isAdmitted = false;
  #hasCaughtUp = false;
  #unwritten: string[] = [];
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<void> = Promise.resolve();
  #closing: Promise<void> | undefined;

  /** `admit` sees the log's first line, and may throw. */
  constructor(log: StoredLog, isShared: boolean, admit: (header: string) => void) {
    this.name = log.name;
    this.#log = log;
    this.#isShared = isShared;
    this.#admit = admit;
  }

  async update(_seen: number, step: Step): Promise<void> {
    const { supervise } = this;
    try {
      if (this.failure) throw this.failure;
      if (!supervise) await this.#write(withNotes(step, this.notes.splice(0)));
      // Only the log's lock shows what other replicas have added.
      else if (this.#isShared) await this.#write((unseen) => supervise(() => step(unseen), this.backlog));
      else this.#defer(supervise(() => step([]), this.backlog));
      if (supervise) this.backlog = 0;
    } catch (error) {
      this.failure ??= error;
      throw error;
    }
  }

  /** Other sessions are served between the parts of a long log. */
  async readAhead(): Promise<readonly string[]> {
    try {
      const lines = (await this.#log.readAhead?.(this.#linesStored)) ?? [];
      this.#take(lines);
      return lines;
    } catch (error) {
      this.failure ??= error;
      throw error;
    }
  }

  close(): Promise<void> {
    this.#closing ??= this.#flush().then(() => this.#log.close());
    return this.#closing;
  }

  #take(unseen: readonly string[]): void {
    if (unseen.length > 0 && this.#hasCaughtUp && !this.#isShared) {
      throw new Error("something else wrote to the session while it was open");
    }
    const header = this.#isAdmitted ? undefined : unseen.find((line) => line !== "");
    if (header !== undefined) this.#admit(header);
    this.#isAdmitted ||= header !== undefined;
    this.#linesStored += unseen.length;
    this.backlog += lengthOf(unseen);
  }

  #defer(lines: readonly string[]): void {
    this.#unwritten.push(...lines);
    this.#timer ??= setTimeout(() => void this.#flush(), flushMilliseconds);
  }

  async #flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    try {
      await (this.#unwritten.length > 0 ? this.#write(() => []) : this.#writing);
    } catch (error) {
      if (!this.failure) warn(`sasy: error: ${this.name}: cannot log the latest checks: ${causeOf(error)}`);
      this.failure ??= error;
    }
  }

  /** A write that fails makes all later ones fail. */
  #write(step: Step): Promise<void> {
    const deferred = this.#unwritten.splice(0);
    this.#writing = this.#writing.then(() =>
      this.#log.update(this.#linesStored, (unseen) => {
        this.#take(unseen);
        const added = step(unseen);
        const lines = [...deferred, ...added];
        this.backlog += lengthOf(added);
        this.#linesStored += lines.length;
        this.#hasCaughtUp = this.#isAdmitted = true;
        return lines;
      }),
    );
    return this.#writing;
  }
}

function withNotes(step: Step, notes: readonly string[]): Step {
  return notes.length === 0 ? step : (unseen) => [...notes, ...step([...unseen, ...notes])];
}

function lengthOf(lines: readonly string[]): number {
  return lines.reduce((length, line) => length + line.length, 0);
}
