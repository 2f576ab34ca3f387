// The reports that `sasy test` writes to files.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { formatLcov } from "../../compiler/coverage/format.ts";
import { InputError } from "../../frame/errors.ts";
import { readText, writeAtomically } from "../../frame/files.ts";
import { formatJunit } from "./junit.ts";
import type { Results } from "./results.ts";

export interface ReportOptions {
  readonly junit?: string;
  readonly lcov?: string;
}

const reports = [
  { option: "junit", start: /^\s*(<\?xml[^>]*>\s*)?<testsuite/, format: formatJunit },
  { option: "lcov", start: /^\s*(TN|SF):/, format: ({ coverage }: Results) => formatLcov(coverage) },
] as const;

/** `sasy test --junit policy.dl` is an easy slip, and must not cost the policy. */
export function requireReplaceable(options: ReportOptions): void {
  if (options.junit && options.lcov && resolve(options.junit) === resolve(options.lcov)) {
    throw new InputError("--junit and --lcov name the same file", { file: options.lcov });
  }
  for (const { option, start } of reports) {
    const file = options[option];
    if (file === undefined || !statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    const text = readText(file);
    if (text.trim() === "" || start.test(text)) continue;
    throw new InputError(`--${option} names the file to write, and this one is not an earlier report`, {
      file,
    });
  }
}

export function writeReports(results: Results, options: ReportOptions): void {
  for (const { option, format } of reports) {
    const file = options[option];
    if (file !== undefined) writeAtomically(file, format(results));
  }
}
