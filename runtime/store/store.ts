import type { NewStart, Owner, SharedStart, StartWindows } from "../shared-start.ts";

/** Keeps an append-only log for each session ID. A log's lines are those of a session file. */
export interface Store {
  /** Creates an empty log if there is none. */
  open(id: string): Promise<StoredLog>;
  /** The lines of a session as they stand, without taking it from its writer. */
  read(id: string): Promise<readonly string[] | undefined>;
  /** Erases a session, if there is one. */
  delete(id: string): Promise<void>;
}

export interface StoredLog {
  /** Stands before a line number in errors. */
  readonly name: string;
  /**
   * With every other writer shut out, calls `step` once with the lines after the first `seen` and
   * appends the lines that it returns, all or none. Resolves once they are durable. After a rejection
   * they may be in the log or not. Calls never overlap.
   */
  update(seen: number, step: (unseen: readonly string[]) => readonly string[]): Promise<void>;
  /**
   * `update`, with every other `updateShared` of the same owner shut out too. `step` also gets that owner's
   * starts in the windows, from all sessions, and returns starts to add. No line is durable before they are.
   */
  updateShared?(seen: number, owner: Owner, windows: StartWindows, step: SharedStep): Promise<void>;
  /** Some of the lines after the first `seen`, or none. It lets a long log be read a part at a time. */
  readAhead?(seen: number): Promise<readonly string[]>;
  close(): Promise<void>;
}

export type SharedStep = (
  unseen: readonly string[],
  starts: readonly SharedStart[],
) => { readonly lines: readonly string[]; readonly starts: readonly NewStart[] };
