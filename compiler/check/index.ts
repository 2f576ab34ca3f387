// From a policy's text to its core rules.
import { basename } from "node:path";
import type { SourceFile } from "../../grammar/tree.ts";
import type { Program } from "../core/program.ts";
import { compilerFault, errorsTooMany } from "../diagnostics/catalogue/files.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { type LintInput, lint } from "../lint/index.ts";
import { lower } from "../lower/index.ts";
import type { Context } from "./context.ts";
import { Functors } from "./declarations/functors.ts";
import { Relations } from "./declarations/relations.ts";
import { Types } from "./declarations/types.ts";
import { type ReadFile, readFromDisk } from "./files.ts";
import { Findings, Refusal, TooManyErrors } from "./findings.ts";
import { policyLimits } from "./limits.ts";
import { clausesOf } from "./rules/clauses.ts";
import { settleGates } from "./rules/gates.ts";
import { resolveVariables } from "./rules/scopes.ts";
import { checkStrata } from "./rules/strata.ts";
import { Sources } from "./sources.ts";
import { inferTypes } from "./types/infer.ts";
import { checkSubtypes } from "./types/subtypes.ts";

export interface AnalyseOptions extends Pick<LintInput, "quickDecisions"> {
  /** The policy's path: diagnostics show it, and includes are relative to it. Default: `policy.dl`. */
  readonly file?: string;
  /** False for a plain Datalog program. */
  readonly prelude?: boolean;
  /** Reads the policy's own includes. Default: from disk. */
  readonly readFile?: ReadFile;
  /** For a policy that someone else wrote: it may include the standard library, and no other file. */
  readonly confined?: boolean;
  /** Makes every warning an error. */
  readonly denyWarnings?: boolean;
  /** Further warnings about a program that has no errors. Comments silence them like the others. */
  readonly inspect?: (program: Program) => readonly Diagnostic[];
}

export interface Analysis {
  /** Absent if any diagnostic is an error. */
  readonly program?: Program;
  /** By file, then by place. */
  readonly diagnostics: Diagnostic[];
  /** The paths of the policy and of its own includes. */
  readonly files: string[];
  /** What checking learnt, errors or not. Absent only where a limit stopped it. */
  readonly model?: PolicyModel;
}

export interface PolicyModel extends Context {
  readonly sources: Sources;
}

/** Never throws, whatever the text. */
export function analyse(source: string, options: AnalyseOptions = {}): Analysis {
  const root: SourceFile = { path: options.file ?? "policy.dl", text: source };
  const findings = new Findings();
  const sources = new Sources(
    root,
    options.confined ? undefined : (options.readFile ?? readFromDisk),
    findings,
  );
  const files = sources.paths;
  try {
    sources.load(options.prelude ?? true);
    const model = declarationsOf(sources, findings);
    const program = check(model, basename(root.path));
    const earlier = [...findings.all, ...((program && options.inspect?.(program)) ?? [])];
    const { quickDecisions } = options;
    const found = program
      ? lint({ trees: sources.trees, files, program, diagnostics: earlier, quickDecisions })
      : earlier;
    const diagnostics = inOrder(found, sources).map(
      (diagnostic): Diagnostic => (options.denyWarnings ? { ...diagnostic, severity: "error" } : diagnostic),
    );
    const accepted = program && diagnostics.every(({ severity }) => severity !== "error");
    return { ...(accepted && { program }), diagnostics, files, model };
  } catch (error) {
    return { diagnostics: [...inOrder(findings.all, sources), lastWord(error, root)], files };
  }
}

function declarationsOf(sources: Sources, findings: Findings): PolicyModel {
  const types = new Types(
    sources.itemsOf("type").map(({ item }) => item),
    findings,
  );
  const functors = new Functors(sources.itemsOf("functor"), types, findings);
  const relations = new Relations(sources, types, findings);
  return { sources, types, functors, relations, findings };
}

function check(context: PolicyModel, name: string): Program | undefined {
  const { sources, relations, findings } = context;
  const written = clausesOf(sources.itemsOf("rule"), context);
  for (const clause of written) resolveVariables(clause, context);
  const clauses = settleGates(written, relations);
  inferTypes(clauses, context);
  for (const clause of clauses) checkSubtypes(clause, context);
  checkStrata(clauses, context);
  return findings.hasErrors ? undefined : { name, hash: sources.hash(), ...lower(clauses, context) };
}

function inOrder(diagnostics: readonly Diagnostic[], { trees }: Sources): Diagnostic[] {
  const ranks = new Map(trees.map(({ file }, rank) => [file.path, rank]));
  const rankOf = ({ file }: Diagnostic): number => ranks.get(file) ?? trees.length;
  return diagnostics.toSorted((a, b) => rankOf(a) - rankOf(b) || a.line - b.line || a.column - b.column);
}

function lastWord(error: unknown, file: SourceFile): Diagnostic {
  if (error instanceof Refusal) return error.diagnostic;
  const start = { file, start: 0, end: 0, line: 1, column: 1 };
  if (error instanceof TooManyErrors) return errorsTooMany.at(start, { limit: policyLimits.errors });
  return compilerFault.at(start, { cause: error instanceof Error ? error.message : String(error) });
}
