import { basename, dirname, join } from "node:path";
import { type AnalyseOptions, type Analysis, analyse } from "../compiler/check/index.ts";
import { formatDiagnostic } from "../compiler/diagnostics/format.ts";
import { generatedMarker } from "../compiler/emit/marker.ts";
import { InputError } from "../frame/errors.ts";
import { readText } from "../frame/files.ts";
import { warn } from "../frame/output.ts";

/** Reads and checks a policy, and prints its diagnostics on standard error. */
export function analyseFile(file: string, options: AnalyseOptions = {}): Analysis {
  const source = readText(file);
  if (source.startsWith(generatedMarker)) {
    throw new InputError("this is a generated module; name the policy that it came from", { file });
  }
  const analysis = analyse(source, { file, ...options });
  for (const diagnostic of analysis.diagnostics) warn(`${formatDiagnostic(diagnostic).trimEnd()}\n`);
  return analysis;
}

/** A rule names its file from the policy's folder. This names it from here, so that a terminal can link to it. */
export function locateRule<Rule extends { readonly file: string }>(rule: Rule, policyFile: string): Rule {
  if (rule.file === basename(policyFile)) return { ...rule, file: policyFile };
  return rule.file.startsWith("sasy/") ? rule : { ...rule, file: join(dirname(policyFile), rule.file) };
}
