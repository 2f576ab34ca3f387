import type { Action } from "./action.ts";

export interface Answer {
  readonly approved: boolean;
  /** Who answered, for the log. */
  readonly by?: string | undefined;
}

export interface Question {
  readonly id: string;
  /** Without its metadata, and with JSON values as text. */
  readonly action: Action;
  readonly inputs: readonly string[];
  readonly key?: string;
  /** The messages of the policy's reasons to ask. */
  readonly reasons: readonly string[];
  /** The suggestion of each reason, if any has one. */
  readonly suggestions?: readonly string[];
  /** Absent while the question is open. */
  readonly answer?: Answer;
  /** The start message that spent the approval. */
  readonly start?: string;
}
