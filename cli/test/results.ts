import type { CoverageReport } from "../../compiler/coverage/report.ts";
import type { Diagnostic } from "../../compiler/diagnostics/diagnostic.ts";
import type { Action, Decision, Expectation } from "../../runtime/index.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";
import type { Problem } from "../output.ts";
import { describeAction, describeDecision, describeExpectation } from "../sessions/describe.ts";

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
  readonly failures: Mismatch[];
}

/** What a run has found so far. */
export class Results {
  readonly sessions: SessionResult[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** Files that could not be read. */
  readonly errors: Problem[] = [];
  readonly coverage: CoverageReport[] = [];
  passed = 0;
  failed = 0;
  updated = 0;
}

export function formatMismatch(mismatch: Mismatch): string {
  const { file, line, session, index, action, expected, decided, explanation } = mismatch;
  const where = visibleLine(`${file}:${line}:${session === undefined ? "" : ` ${session}:`}`);
  return [
    `${where} ${index === undefined ? "" : `action ${index}, `}${describeAction(action)}`,
    `  expected ${describeExpectation(expected)}`,
    `  decided  ${describeDecision(decided)}`,
    ...explanation.map((text) => `    ${text}`),
  ].join("\n");
}
