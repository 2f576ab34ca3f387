import type { SyntaxTree } from "../../grammar/tree.ts";
import { groupBy } from "../core/group-by.ts";
import type { Program } from "../core/program.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { scanWarnings } from "../plan/scans.ts";
import { planProgram } from "../strategies/index.ts";
import { missingAllowRule } from "./allow-rule.ts";
import { idleAnnotations, repeatedAnnotations } from "./annotations.ts";
import { blankJoins } from "./blank-joins.ts";
import { constantTests } from "./constant-tests.ts";
import { hidingGates } from "./gates.ts";
import { impossibleRules } from "./impossible-rules.ts";
import { missingPaths } from "./json-paths.ts";
import { slippingLimits } from "./limits.ts";
import { actionIndexesAsPositions, sumsOfDistinct, unpairedElements } from "./lists.ts";
import { booleansReadAsText, numbersOrderedAsText } from "./misreadings.ts";
import { missingWindows } from "./shared-windows.ts";
import { silence } from "./silence.ts";
import { singleUseVariables } from "./single-use.ts";
import type { Lint } from "./subject.ts";
import { invalidPatterns, swappedArguments, unextractedCommands } from "./text-tests.ts";
import { untiedDecisions } from "./untied-decisions.ts";
import { unusedRelations } from "./unused-relations.ts";
import { userTurnsOrdered } from "./user-order.ts";

const lints: readonly Lint[] = [
  missingAllowRule,
  idleAnnotations,
  repeatedAnnotations,
  untiedDecisions,
  singleUseVariables,
  unusedRelations,
  impossibleRules,
  slippingLimits,
  hidingGates,
  missingWindows,
  swappedArguments,
  invalidPatterns,
  unextractedCommands,
  missingPaths,
  constantTests,
  blankJoins,
  actionIndexesAsPositions,
  unpairedElements,
  sumsOfDistinct,
  booleansReadAsText,
  numbersOrderedAsText,
  userTurnsOrdered,
  ({ program }) => (program.decisions ? scanWarnings(planProgram(program)) : []),
];

export interface LintInput {
  /** Every file but the prelude, the root first. */
  readonly trees: readonly SyntaxTree[];
  /** The paths of those that are not the standard library's. */
  readonly files: readonly string[];
  readonly program: Program;
  /** The warnings of earlier phases. */
  readonly diagnostics: readonly Diagnostic[];
}

/** All the warnings about the author's own files that no comment silences. */
export function lint({ trees, files, program, diagnostics }: LintInput): Diagnostic[] {
  const ownTrees = trees.filter((tree) => files.includes(tree.file.path));
  const found = [...diagnostics, ...lints.flatMap((check) => check({ program, trees, ownTrees }))];
  // A rule with alternatives or several heads is many core rules, which may share a fault.
  const distinct = new Map(
    found.map((warning) => [[warning.file, warning.line, warning.column, warning.code].join(), warning]),
  );
  const byFile = groupBy(distinct.values(), (warning) => warning.file);
  return ownTrees.flatMap((tree) => silence(tree, byFile.get(tree.file.path) ?? []));
}
