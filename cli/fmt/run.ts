import { statSync } from "node:fs";
import { join } from "node:path";
import { glob } from "tinyglobby";
import type { Diagnostic } from "../../compiler/diagnostics/diagnostic.ts";
import { formatDiagnostic } from "../../compiler/diagnostics/format.ts";
import { syntaxDiagnostic } from "../../compiler/diagnostics/syntax.ts";
import { generatedMarker } from "../../compiler/emit/marker.ts";
import { type CommonOptions, type ExitStatus, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { readUtf8, writeAtomically } from "../../frame/files.ts";
import { counted, note, print, printJson, warn } from "../../frame/output.ts";
import { parse } from "../../grammar/index.ts";
import { print as layOut } from "../../grammar/printer/print.ts";
import type { SourceFile } from "../../grammar/tree.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";

export interface FormatOptions extends CommonOptions {
  readonly paths: readonly string[];
  readonly check?: boolean;
}

interface Outcome {
  readonly file: string;
  /** Whether the file was rewritten or, under `--check`, would be. */
  readonly changed: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

async function policiesAt(path: string): Promise<string[]> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const found = await glob("**/*.dl", {
    cwd: path,
    ignore: ["**/node_modules/**"],
    followSymbolicLinks: false,
  });
  if (found.length === 0) throw new InputError("this folder holds no .dl file", { file: path });
  return found.sort().map((name) => join(path, name));
}

/** Formatting what `compile --emit souffle` wrote would put it out of date. */
function isAuthored({ path, text }: SourceFile): boolean {
  if (!text.startsWith(generatedMarker)) return true;
  note(path, "skipped, since sasy generated it");
  return false;
}

function formatFiles(files: readonly SourceFile[], write: boolean): Outcome[] {
  return files.map((file) => {
    const { tree, problems } = parse(file);
    const text = problems.length > 0 ? file.text : layOut(tree);
    const changed = text !== file.text;
    if (changed && write) writeAtomically(file.path, text);
    return { file: file.path, changed, diagnostics: problems.map(syntaxDiagnostic) };
  });
}

function summarise(outcomes: readonly Outcome[], check: boolean): void {
  const changed = outcomes.filter((outcome) => outcome.changed);
  const broken = outcomes.filter((outcome) => outcome.diagnostics.length > 0).length;
  for (const { file } of changed) print(`${check ? "would format" : "formatted"} ${visibleLine(file)}`);
  const errors = broken > 0 ? `, ${broken} with syntax errors` : "";
  print(
    `${counted(outcomes.length, "file")}, ${changed.length} ${check ? "to format" : "formatted"}${errors}`,
  );
}

export async function runFormat({ paths, check = false, json }: FormatOptions): Promise<ExitStatus> {
  const names = new Set((await Promise.all(paths.map(policiesAt))).flat());
  // All are read first, so that an unreadable one stops the command before it writes anything.
  const files = [...names].map((path) => ({ path, text: readUtf8(path) })).filter(isAuthored);
  const outcomes = formatFiles(files, !check);
  const diagnostics = outcomes.flatMap((outcome) => outcome.diagnostics);
  for (const diagnostic of diagnostics) warn(formatDiagnostic(diagnostic));
  if (json) printJson({ files: outcomes });
  else summarise(outcomes, check);
  const failed = diagnostics.length > 0 || (check && outcomes.some((outcome) => outcome.changed));
  return failed ? exitStatus.failed : exitStatus.fine;
}
