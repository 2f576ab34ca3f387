// The log of decisions. The session files hold the same checks, but not their rules or what became of them.
import { appendFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Reason, Verdict } from "../../runtime/index.ts";
import { stateFiles } from "./protocol.ts";
import { Tail } from "./tail.ts";

const mostBytes = 16 << 20;

/** What the guard did with a verdict. */
export type Outcome = "passed" | "prompted" | "blocked" | "released" | "observed";

export interface LoggedDecision {
  readonly at: string;
  readonly session: string;
  /** Absent from the lines of releases that guarded one host only. */
  readonly host?: string;
  readonly agent?: string | undefined;
  /** The call in one line. */
  readonly call: string;
  /** The policy's verdict, however it was delivered. */
  readonly verdict: Verdict;
  readonly outcome: Outcome;
  readonly reasons: readonly Reason[];
  readonly approvals: readonly string[];
  /** The message of the session on which the call was judged. */
  readonly check: string;
  /** The user's own policy, if it decided. */
  readonly policy?: string | undefined;
}

export function logDecision(home: string, decision: LoggedDecision): void {
  const file = join(home, stateFiles.decisions);
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > mostBytes) renameSync(file, `${file}.old`);
  appendFileSync(file, `${JSON.stringify(decision)}\n`);
}

/** Oldest first. */
export function readDecisions(home: string): LoggedDecision[] {
  const file = join(home, stateFiles.decisions);
  return [`${file}.old`, file].flatMap((name) => [...new Tail(name).read()]) as unknown as LoggedDecision[];
}
