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
  close(): Promise<void>;
}
