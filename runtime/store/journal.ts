import { messageOf } from "../input/fields.ts";
import type { SessionEvent } from "../log/events.ts";
import { applyLine, lineOf, startHistory } from "../log/read.ts";
import { headerEvent } from "../log/write.ts";
import { SessionCore } from "../session/core.ts";
import type { Evaluation } from "../session/engines.ts";
import type { History } from "../session/history.ts";
import type { StoredLog } from "./store.ts";

/** The store failed, or its log cannot be read. What the call would have recorded may be stored or not. */
export class StoreError extends Error {
  constructor(message: string, options?: { readonly cause?: unknown }) {
    super(message, options);
    this.name = "StoreError";
  }
}

export function asStoreError(cause: unknown, place: string): StoreError {
  return cause instanceof StoreError ? cause : new StoreError(`${place}: ${messageOf(cause)}`, { cause });
}

export interface Opening {
  readonly id: string;
  readonly evaluation: Evaluation;
  /** The history of a session that is not in the store yet. */
  create(): History;
  /** Throws unless the stored history may be used. */
  admit(history: History): void;
}

/** What has been read from the log, or appended to it. */
interface Replica {
  readonly history: History;
  readonly core: SessionCore;
}

interface Job {
  /** Returns what settles the caller's promise, once the log has its events. */
  run(replica: Replica): () => void;
  fail(error: unknown): void;
}

/** Runs calls on a session in order, each on all that the log holds, and appends what they add to it. */
export class Journal {
  readonly #log: StoredLog;
  readonly #opening: Opening;
  #replica: Replica | undefined;
  #linesSeen = 0;
  #events: SessionEvent[] = [];
  #queue: Job[] = [];
  #draining: Promise<void> | undefined;
  #closing: Promise<void> | undefined;

  constructor(log: StoredLog, opening: Opening) {
    this.#log = log;
    this.#opening = opening;
  }

  run<Result>(call: (core: SessionCore, history: History) => Result): Promise<Result> {
    if (this.#closing) return Promise.reject(new StoreError(`${this.#log.name}: the session is closed`));
    return new Promise((resolve, reject) => {
      const run = ({ core, history }: Replica): (() => void) => {
        try {
          const result = call(core, history);
          return () => resolve(result);
        } catch (error) {
          return () => reject(error);
        }
      };
      this.#queue.push({ run, fail: reject });
      this.#draining ??= this.#drain();
    });
  }

  close(): Promise<void> {
    this.#closing ??= Promise.resolve(this.#draining).then(() => this.#log.close());
    return this.#closing;
  }

  /** Calls that wait together share one write. */
  async #drain(): Promise<void> {
    do {
      await undefined;
      await this.#commit(this.#queue.splice(0));
    } while (this.#queue.length > 0);
    this.#draining = undefined;
  }

  async #commit(jobs: readonly Job[]): Promise<void> {
    const settlements: (() => void)[] = [];
    let hasStepped = false;
    try {
      await this.#log.update(this.#linesSeen, (unseen) => {
        hasStepped = true;
        const replica = this.#catchUp(unseen);
        const lines = this.#takeLines([]);
        for (const job of jobs) {
          settlements.push(job.run(replica));
          this.#takeLines(lines);
        }
        this.#linesSeen += unseen.length + lines.length;
        return lines;
      });
    } catch (cause) {
      // Memory may now hold what the log does not, so the next call reads the log from its start.
      if (hasStepped) this.#forget();
      const error = asStoreError(cause, this.#log.name);
      for (const job of jobs) job.fail(error);
      return;
    }
    for (const settle of settlements) settle();
  }

  #forget(): void {
    this.#replica = undefined;
    this.#linesSeen = 0;
    this.#events = [];
  }

  #catchUp(unseen: readonly string[]): Replica {
    let history = this.#replica?.history;
    for (const [offset, text] of unseen.entries()) {
      if (text.trim() === "") continue;
      try {
        const line = lineOf(JSON.parse(text));
        if (history === undefined) history = startHistory(line);
        // A past check changed nothing, but a damaged one is still a sign of damage.
        else applyLine(history, line, Number.POSITIVE_INFINITY);
      } catch (error) {
        const problem = `${error instanceof SyntaxError ? "this line is not JSON: " : ""}${messageOf(error)}`;
        throw new StoreError(`${this.#log.name}:${this.#linesSeen + offset + 1}: ${problem}`);
      }
    }
    if (this.#replica !== undefined) return this.#replica;

    const { id, evaluation, create, admit } = this.#opening;
    if (history === undefined) {
      history = create();
      this.#events.push(headerEvent(history.world, id));
    }
    admit(history);
    this.#replica = {
      history,
      core: new SessionCore(evaluation, history, (event) => this.#events.push(event)),
    };
    return this.#replica;
  }

  /** Moves the events of one call to `lines`. */
  #takeLines(lines: string[]): string[] {
    const events = this.#events.splice(0);
    const at = new Date().toISOString();
    for (const [place, event] of events.entries()) {
      // Lets a store that finds half a batch at the end of its log drop all of it.
      const continues = event.type === "message" && place < events.length - 1;
      lines.push(JSON.stringify({ ...event, at: event.at ?? at, ...(continues && { ext: { continues } }) }));
    }
    return lines;
  }
}
