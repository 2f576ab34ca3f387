import type { CoverageReport } from "../../compiler/coverage/report.ts";
import type { Diagnostic } from "../../compiler/diagnostics/diagnostic.ts";
import type { Problem } from "../../frame/output.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";
import { describeAction, describeDecision, describeExpectation } from "../sessions/describe.ts";
import type { Mismatch, SessionResult } from "./mismatch.ts";
import { Stops } from "./stops.ts";

/** What a run has found so far. */
export class Results {
  readonly sessions: SessionResult[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** Files that could not be read. */
  readonly errors: Problem[] = [];
  readonly coverage: CoverageReport[] = [];
  readonly stops = new Stops();
  passed = 0;
  failed = 0;
  updated = 0;
  explainingWork = 0;
}

/** Explaining a check evaluates it from scratch, which a run with thousands of failures cannot wait for. */
export const explainedFailures = 20;

function heading({ file, line, session, index, action }: Mismatch): string {
  const where = visibleLine(`${file}:${line}:${session === undefined ? "" : ` ${session}:`}`);
  return `${where} ${index === undefined ? "" : `action ${index}, `}${describeAction(action)}`;
}

export function formatMismatch(mismatch: Mismatch): string {
  return [
    heading(mismatch),
    `  expected ${describeExpectation(mismatch.expected)}`,
    `  decided  ${describeDecision(mismatch.decided)}`,
    ...mismatch.explanation.map((text) => `    ${text}`),
  ].join("\n");
}

/** In one line, for `grep` and `sort`. */
export function formatBriefly(mismatch: Mismatch): string {
  const { expected, decided } = mismatch;
  return `${heading(mismatch)}: expected ${describeExpectation(expected)}, decided ${describeDecision(decided)}`;
}
