import type { Evaluation } from "../check/evaluation.ts";
import { type StartSource, StartsNeeded } from "../check/sharing.ts";
import type { History } from "../history/history.ts";
import { messageOf } from "../input/fields.ts";
import type { SessionEvent } from "../log/events.ts";
import { applyLine, lineOf, startHistory } from "../log/read.ts";
import { headerEvent } from "../log/write.ts";
import { SessionCore } from "../session/core.ts";
import { asStoreError, StoreError } from "./error.ts";
import { LockedStarts } from "./locked-starts.ts";
import type { SharedStep, StoredLog } from "./store.ts";

export interface Opening {
  readonly id: string;
  readonly idPrefix: string;
  readonly evaluation: Evaluation;
  /** The history of a session that is not in the store yet. */
  create(): History;
}

type SessionOperation<Result> = (core: SessionCore, starts: StartSource | undefined) => Result;

interface Job {
  /** Returns what settles the caller's promise, once the log has its events. */
  readonly run: SessionOperation<(() => void) | StartsNeeded>;
  fail(error: unknown): void;
  /** What it stopped for when it last ran. */
  needs?: StartsNeeded;
}

/** Runs calls on a session in order, each on all that the log holds, and appends what they add to it. */
export class Journal {
  readonly #log: StoredLog;
  readonly #opening: Opening;
  /** What has been read from the log, or appended to it. */
  #history: History | undefined;
  #core: SessionCore | undefined;
  #linesSeen = 0;
  #events: SessionEvent[] = [];
  #queue: Job[] = [];
  #draining: Promise<void> | undefined;

  constructor(log: StoredLog, opening: Opening) {
    this.#log = log;
    this.#opening = opening;
  }

  run<Result>(call: SessionOperation<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const run: Job["run"] = (core, starts) => {
        try {
          const result = call(core, starts);
          return () => resolve(result);
        } catch (error) {
          return error instanceof StartsNeeded ? error : () => reject(error);
        }
      };
      this.#queue.push({ run, fail: reject });
      this.#draining ??= this.#drain();
    });
  }

  /** Calls that wait together share one write. */
  async #drain(): Promise<void> {
    do {
      await undefined;
      await this.#commit(this.#queue.splice(0));
    } while (this.#queue.length > 0);
    this.#draining = undefined;
  }

  /** A job that needs shared starts ends the write, and leads the next, which is made under their lock. */
  async #commit(jobs: readonly Job[]): Promise<void> {
    const log = this.#log;
    const needs = jobs[0]?.needs;
    const settlements: (() => void)[] = [];
    let hasStepped = false;
    const step: SharedStep = (unseen, fetched) => {
      hasStepped = true;
      this.#catchUp(unseen);
      const core = this.#core ?? this.#start();
      const starts = new LockedStarts(needs, fetched);
      const lines = this.#takeLines(core, []);
      for (const job of jobs) {
        const outcome = job.run(core, log.updateShared && starts);
        this.#takeLines(core, lines);
        if (outcome instanceof StartsNeeded) {
          job.needs = outcome;
          break;
        }
        settlements.push(outcome);
      }
      this.#linesSeen += lines.length;
      return { lines, starts: starts.added };
    };
    try {
      if (this.#core === undefined) await this.#readAhead();
      if (needs === undefined) await log.update(this.#linesSeen, (unseen) => step(unseen, []).lines);
      else await log.updateShared?.(this.#linesSeen, needs.owner, needs.windows, step);
    } catch (cause) {
      // Memory may now hold what the log does not, so the next call reads the log from its start.
      if (hasStepped || this.#core === undefined) this.#forget();
      const error = asStoreError(cause, log.name);
      // A failure to fetch shared starts is no reason to fail the calls behind, which may need none.
      const failed = needs === undefined || hasStepped ? jobs : jobs.slice(0, 1);
      this.#queue = jobs.slice(failed.length).concat(this.#queue);
      for (const job of failed) job.fail(error);
      return;
    }
    this.#queue = jobs.slice(settlements.length).concat(this.#queue);
    for (const settle of settlements) settle();
  }

  async #readAhead(): Promise<void> {
    for (;;) {
      const lines = await this.#log.readAhead?.(this.#linesSeen);
      if (lines === undefined || lines.length === 0) return;
      this.#catchUp(lines);
    }
  }

  #forget(): void {
    this.#history = this.#core = undefined;
    this.#linesSeen = 0;
    this.#events = [];
  }

  #catchUp(unseen: readonly string[]): void {
    for (const text of unseen) {
      this.#linesSeen++;
      if (text.trim() === "") continue;
      try {
        const line = lineOf(JSON.parse(text));
        if (this.#history === undefined) this.#history = startHistory(line);
        // A past check changed nothing, but a damaged one is still a sign of damage.
        else applyLine(this.#history, line, Number.POSITIVE_INFINITY);
      } catch (error) {
        const problem = `${error instanceof SyntaxError ? "this line is not JSON: " : ""}${messageOf(error)}`;
        throw new StoreError(`${this.#log.name}:${this.#linesSeen}: ${problem}`);
      }
    }
  }

  #start(): SessionCore {
    const { id, idPrefix, evaluation, create } = this.#opening;
    if (this.#history === undefined) {
      this.#history = create();
      this.#events.push(headerEvent(this.#history.world, id));
    }
    this.#core = new SessionCore(evaluation, this.#history, (event) => this.#events.push(event), idPrefix);
    return this.#core;
  }

  /** Moves the events of one call to `lines`. */
  #takeLines({ history }: SessionCore, lines: string[]): string[] {
    const events = this.#events.splice(0);
    const written = new Date().toISOString();
    for (const [place, event] of events.entries()) {
      const { at = written } = event;
      if (event.type === "message" && event.startOf !== undefined) history.starts.setTime(event.id, at);
      const ext = {
        ...event.ext,
        // Lets a store that finds half a batch at the end of its log drop all of it.
        ...(event.type === "message" && place < events.length - 1 && { continues: true }),
        // A session's age must not depend on a time that a caller gave.
        ...(`${at}`.slice(0, 19) !== written.slice(0, 19) && { written }),
      };
      lines.push(JSON.stringify({ ...event, at, ...(Object.keys(ext).length > 0 && { ext }) }));
    }
    return lines;
  }
}
