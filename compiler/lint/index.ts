import { groupBy } from "../core/group-by.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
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
import { scanningRules } from "./scans.ts";
import { missingWindows } from "./shared-windows.ts";
import { silence } from "./silence.ts";
import { singleUseVariables } from "./single-use.ts";
import type { Lint, Subject } from "./subject.ts";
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
  scanningRules,
];

export interface LintInput extends Omit<Subject, "ownTrees"> {
  /** The paths of the files that are not the standard library's. */
  readonly files: readonly string[];
  /** The warnings of earlier phases. */
  readonly diagnostics: readonly Diagnostic[];
}

/** All the warnings about the author's own files that no comment silences. */
export function lint({ files, diagnostics, ...policy }: LintInput): Diagnostic[] {
  const ownTrees = policy.trees.filter((tree) => files.includes(tree.file.path));
  const found = [...diagnostics, ...lints.flatMap((check) => check({ ...policy, ownTrees }))];
  // A rule with alternatives or several heads is many core rules, which may share a fault.
  const distinct = new Map(
    found.map((warning) => [[warning.file, warning.line, warning.column, warning.code].join(), warning]),
  );
  const byFile = groupBy(distinct.values(), (warning) => warning.file);
  return ownTrees.flatMap((tree) => silence(tree, byFile.get(tree.file.path) ?? []));
}
