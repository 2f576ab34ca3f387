import type { Program } from "../../compiler/core/program.ts";
import type { Coverage } from "../../compiler/coverage/coverage.ts";
import { CheckExplainer, momentOf } from "../../compiler/explain/check.ts";
import { shortExplanation } from "../../compiler/explain/short.ts";
import type { Functors } from "../../frame/functors.ts";
import type { Policy } from "../../runtime/evaluator/policy.ts";
import {
  type CheckEvent,
  type Decision,
  type Expectation,
  replay,
  type SessionEvent,
} from "../../runtime/index.ts";
import { meets } from "../../runtime/log/expectation.ts";
import type { Progress } from "../progress.ts";
import { actionsOf, expectationsOf } from "../sessions/describe.ts";
import { type FileSession, isYaml } from "../sessions/file.ts";
import { readSessions } from "../sessions/read.ts";
import type { Mismatch, SessionResult } from "./mismatch.ts";
import { explainedFailures, type Results } from "./results.ts";
import { type Revision, revised, updateFile } from "./update.ts";

export interface Subject {
  readonly file: string;
  readonly program: Program;
  readonly policy: Policy<unknown>;
  readonly functors: Functors;
  readonly coverage: Coverage | undefined;
}

export interface Run {
  readonly filter: string | undefined;
  readonly update: boolean;
  readonly keepsFailures: boolean;
  readonly results: Results;
  readonly progress: Progress;
  readonly onMismatch: (mismatch: Mismatch) => void;
  readonly onNote: (place: string, text: string) => void;
}

export async function runFile(file: string, subject: Subject, run: Run): Promise<void> {
  const filter = run.filter?.toLowerCase() ?? "";
  const revisions: Revision[] | undefined = run.update && !isYaml(file) ? [] : undefined;
  const untested: number[] = [];
  let isEmpty = true;
  for (const session of await readSessions(file, run.progress)) {
    isEmpty = false;
    if (![file, session.name].some((text) => text?.toLowerCase().includes(filter))) continue;
    for (const [at, event] of session.events.entries()) {
      if (event.type === "check" && event.expect === undefined) untested.push(session.lines[at] ?? 0);
    }
    runSession(session, subject, run, revisions);
    subject.coverage?.add(withProgress(session, run.progress));
  }
  if (isEmpty) run.onNote(file, "this file holds no session");
  if (!revisions) noteUntested(file, untested, run);
  if (revisions?.length) updateFile(file, revisions, subject.program.hash);
}

/** A check with no `expect` passes under any policy. */
function noteUntested(file: string, lines: readonly number[], { onNote }: Run): void {
  if (lines.length === 0) return;
  const others = lines.length > 1 ? ` (${lines.length} in this file)` : "";
  onNote(`${file}:${lines[0]}`, `a check with no \`expect\` tests nothing${others}; --update adds one`);
}

function* withProgress({ file, events, lines }: FileSession, progress: Progress): Generator<SessionEvent> {
  for (const [index, event] of events.entries()) {
    progress.update(() => `measuring coverage, now at ${file}:${lines[index]}`);
    yield event;
  }
}

function runSession(
  session: FileSession,
  subject: Subject,
  run: Run,
  revisions: Revision[] | undefined,
): void {
  const { file, name, events, lines } = session;
  const { results } = run;
  const result: SessionResult = {
    policy: subject.file,
    file,
    line: lines[0] ?? 1,
    name,
    passed: 0,
    failed: 0,
    failures: [],
  };

  for (const { event, index: at, decisions } of replay(subject.policy, events, {
    functors: subject.functors,
  })) {
    const line = lines[at] ?? 0;
    const expectations = revisions
      ? revise(event, decisions, line, revisions, results)
      : expectationsOf(event);
    for (const [index, action] of actionsOf(event).entries()) {
      const [expected, decided] = [expectations[index], decisions[index]];
      if (expected === undefined || decided === undefined) continue;
      if (meets(decided, expected)) {
        result.passed += 1;
        results.passed += 1;
        const isUnreviewed = isYaml(file) ? expected === "deny" : expected !== expectationsOf(event)[index];
        const accident = isUnreviewed ? onlyError(decided) : undefined;
        if (accident !== undefined) {
          run.onNote(`${file}:${line}`, `denied only by an error: ${accident}`);
        }
        continue;
      }
      result.failed += 1;
      results.failed += 1;
      const explanation =
        results.failed > explainedFailures ? [] : explain(subject, session, at, index, expected, results);
      const place = { policy: subject.file, file, line, session: name, index: event.actions && index };
      const mismatch = { ...place, action, expected, decided, explanation };
      if (run.keepsFailures) result.failures.push(mismatch);
      results.stops.add(mismatch, result);
      run.onMismatch(mismatch);
    }
    run.progress.update(() => `${results.passed + results.failed} checked, now at ${file}:${line}`);
  }
  if (result.passed + result.failed > 0) results.sessions.push(result);
}

/** Such a denial meets `expect: deny` though no rule blocked, which is seldom what a test is written to show. */
function onlyError({ reasons }: Decision): string | undefined {
  return reasons.every(({ kind }) => kind === "error") ? reasons[0]?.message : undefined;
}

/** The check's expectations after `--update`. Those that hold stay as they are. */
function revise(
  event: CheckEvent,
  decisions: readonly Decision[],
  line: number,
  revisions: Revision[],
  results: Results,
): Expectation[] {
  const written = expectationsOf(event);
  const expectations = decisions.map((decision, index) => {
    const earlier = written[index];
    return earlier !== undefined && meets(decision, earlier) ? earlier : revised(earlier, decision);
  });
  const changed = expectations.filter((expectation, index) => expectation !== written[index]);
  if (changed[0] !== undefined) revisions.push({ line, expect: event.actions ? expectations : changed[0] });
  results.updated += changed.length;
  return expectations;
}

/** In events, and in the interpreter's steps. Either takes some seconds. */
const longestExplained = 50_000;
const mostExplainingWork = 30_000_000;

function explain(
  subject: Subject,
  session: FileSession,
  at: number,
  index: number,
  expected: Expectation,
  results: Results,
): string[] {
  if (at > longestExplained || results.explainingWork > mostExplainingWork) {
    return ["too much to explain here; `sasy explain` takes the time"];
  }
  const explainer = new CheckExplainer(subject.program, { functors: subject.functors });
  const explanation = explainer.explain(momentOf(session.events, at));
  results.explainingWork += explainer.spent;
  return shortExplanation(
    explanation,
    index,
    typeof expected === "string" ? { verdict: expected } : expected,
  );
}
