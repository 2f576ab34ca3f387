import type { Action, Decision, Expectation } from "../../runtime/index.ts";

export interface Mismatch {
  readonly policy: string;
  readonly file: string;
  readonly line: number;
  readonly session: string | undefined;
  readonly action: Action;
  /** The action's place in its batch, if it is in one. */
  readonly index: number | undefined;
  readonly expected: Expectation;
  readonly decided: Decision;
  readonly explanation: readonly string[];
}

export interface SessionResult {
  readonly policy: string;
  readonly file: string;
  readonly line: number;
  readonly name: string | undefined;
  passed: number;
  failed: number;
  /** Empty unless a report needs them, since a long log can have millions. */
  readonly failures: Mismatch[];
}
