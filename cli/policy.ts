import { basename, dirname, join } from "node:path";
import { analyse } from "../compiler/check/index.ts";
import type { Program } from "../compiler/core/program.ts";
import type { Diagnostic } from "../compiler/diagnostics/diagnostic.ts";
import { formatDiagnostic } from "../compiler/diagnostics/format.ts";
import { generatedMarker } from "../compiler/emit/marker.ts";
import { InputError } from "./errors.ts";
import { readText } from "./files.ts";
import { warn } from "./output.ts";

export interface AnalyseOptions {
  readonly prelude?: boolean;
  readonly denyWarnings?: boolean;
  /** Further diagnostics for a program that has no errors. */
  readonly inspect?: (program: Program) => readonly Diagnostic[];
}

export interface AnalysedFile {
  /** Absent if there are errors. */
  readonly program?: Program;
  readonly diagnostics: readonly Diagnostic[];
  /** The policy and what it includes. */
  readonly files: readonly string[];
}

/** Reads and checks a policy, and prints its diagnostics on standard error. */
export function analyseFile(file: string, { inspect, ...options }: AnalyseOptions = {}): AnalysedFile {
  const source = readText(file);
  if (source.startsWith(generatedMarker)) {
    throw new InputError("this is a generated module; name the policy that it came from", { file });
  }
  const analysis = analyse(source, { file, ...options });
  const further = (analysis.program && inspect?.(analysis.program)) ?? [];
  const diagnostics = [
    ...analysis.diagnostics,
    ...further.map((found): Diagnostic => (options.denyWarnings ? { ...found, severity: "error" } : found)),
  ];
  for (const diagnostic of diagnostics) warn(`${formatDiagnostic(diagnostic).trimEnd()}\n`);
  const sound = diagnostics.every(({ severity }) => severity !== "error");
  return { program: sound ? analysis.program : undefined, diagnostics, files: analysis.files };
}

/** A rule names its file from the policy's folder. This names it from here, so that a terminal can link to it. */
export function locateRule<Rule extends { readonly file: string }>(rule: Rule, policyFile: string): Rule {
  if (rule.file === basename(policyFile)) return { ...rule, file: policyFile };
  return rule.file.startsWith("sasy/") ? rule : { ...rule, file: join(dirname(policyFile), rule.file) };
}
