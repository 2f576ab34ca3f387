import { formatCoverage } from "../../compiler/coverage/format.ts";
import { type CommonOptions, type ExitStatus, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { functorsFile, loadFunctors } from "../../frame/functors.ts";
import { counted, formatProblem, note, print, printJson, problemOf, warn } from "../../frame/output.ts";
import { type CheckingOptions, policyChecker } from "../checking.ts";
import { Progress } from "../progress.ts";
import { isYaml } from "../sessions/file.ts";
import { type Reads, runOrWatch } from "../watch.ts";
import { type ReportOptions, requireReplaceable, writeReports } from "./reports.ts";
import { explainedFailures, formatBriefly, formatMismatch, Results } from "./results.ts";
import { type Run, runFile } from "./runner.ts";
import { formatStops } from "./stops.ts";
import { findSuites } from "./suites.ts";

export interface TestOptions extends CommonOptions, CheckingOptions, ReportOptions {
  readonly paths?: readonly string[];
  readonly functors?: string;
  readonly filter?: string;
  readonly update?: boolean;
  readonly coverage?: boolean;
  readonly coverageThreshold?: string;
  readonly watch?: boolean;
}

export function runTests(options: TestOptions): Promise<ExitStatus> {
  const threshold = percentage(options.coverageThreshold ?? "0");
  if (options.update && options.watch) {
    throw new InputError("--update cannot go with --watch: it would accept every edit unseen");
  }
  requireReplaceable(options);
  return runOrWatch(options.watch, async (reads) =>
    conclude(await runSuites(options, reads), options, threshold),
  );
}

function percentage(text: string): number {
  const value = Number(/^(\d+(?:\.\d+)?)%?$/.exec(text)?.[1]);
  if (value <= 100) return value;
  throw new InputError(`--coverage-threshold takes a percentage from 0 to 100, and not \`${text}\``);
}

async function runSuites(options: TestOptions, reads: Reads): Promise<Results> {
  const { paths = [], filter, update = false } = options;
  const measures = options.coverage || options.coverageThreshold !== undefined || options.lcov !== undefined;
  const keepsFailures = options.json || update || options.junit !== undefined;
  const results = new Results();
  const progress = new Progress();
  const onMismatch: Run["onMismatch"] = (mismatch) => {
    progress.clear();
    if (options.json) return;
    if (results.failed === explainedFailures + 1) {
      print("The rest are listed in brief. `sasy explain POLICY --at FILE:LINE` explains any of them.");
    }
    print(results.failed > explainedFailures ? formatBriefly(mismatch) : `${formatMismatch(mismatch)}\n`);
  };
  const onNote: Run["onNote"] = (place, text) => {
    progress.clear();
    note(place, text);
  };
  /** One unreadable file does not hide the results of the others. */
  const attempt = async (work: () => Promise<void>): Promise<void> => {
    const problem = await work().catch(problemOf);
    progress.clear();
    if (!problem) return;
    results.errors.push(problem);
    warn(formatProblem(problem));
  };

  for (const path of paths.length > 0 ? paths : ["."]) reads(path);
  const check = await policyChecker(options, reads);
  for (const { policy: file, files } of findSuites(paths)) {
    for (const read of [...files, functorsFile(file, options.functors) ?? file]) reads(read);
    await attempt(async () => {
      const { program, diagnostics } = check(file);
      results.diagnostics.push(...diagnostics);
      // A policy with no sessions has a coverage too, which the threshold must see.
      if (program === undefined || (files.length === 0 && !measures)) return;
      const functors = await loadFunctors(file, program, options.functors);
      // The generator is slow to load, and a run with only errors never needs it.
      const { instantiate } = await import("../../compiler/load.ts");
      const { Coverage } = await import("../../compiler/coverage/coverage.ts");
      const coverage = measures ? await Coverage.of(program, functors) : undefined;
      const subject = { file, program, policy: await instantiate(program), functors, coverage };
      for (const sessions of files) {
        await attempt(() =>
          runFile(sessions, subject, {
            filter,
            update,
            keepsFailures,
            results,
            progress,
            onMismatch,
            onNote,
          }),
        );
      }
      if (coverage) results.coverage.push({ ...coverage.report(), policy: file });
    });
  }
  return results;
}

function conclude(results: Results, options: TestOptions, threshold: number): ExitStatus {
  const { passed, failed, updated, diagnostics, errors, coverage, stops } = results;
  writeReports(results, options);

  const failures = results.sessions.flatMap((session) => session.failures);
  const policyErrors = diagnostics.filter(({ severity }) => severity === "error").length;
  const unmet = coverage
    .filter(({ percent }) => percent < threshold)
    .map(({ policy }) => `The coverage of ${policy} is under the threshold of ${threshold}%.`);
  if (errors.length + policyErrors > 0) {
    unmet.push(`${counted(errors.length + policyErrors, "error")} kept sessions from running.`);
  } else if (passed + failed === 0) {
    unmet.push(
      `Found no expectations${options.filter ? ` in sessions that match \`${options.filter}\`` : ""}.`,
    );
  }
  if (options.update && failures.some(({ file }) => isYaml(file))) {
    unmet.push(
      "--update leaves YAML files alone, since an expectation there shapes the rest of its session.",
    );
  }

  if (!options.json && failed > explainedFailures) print("");
  if (!options.json) for (const report of coverage) print(`${formatCoverage(report).trimEnd()}\n`);
  for (const remark of unmet) warn(remark);
  const ok = failed === 0 && unmet.length === 0;
  if (options.json)
    printJson({ ok, passed, failed, updated, failures, stops, diagnostics, errors, coverage });
  else {
    if (stops.actions > 0) print(`${formatStops(stops, results.sessions.length)}\n`);
    if (options.update) print(`${counted(updated, "expectation")} updated`);
    print(`${passed} passed, ${failed} failed`);
  }
  if (errors.length > 0) return exitStatus.unusable;
  return ok ? exitStatus.fine : exitStatus.failed;
}
