import type { Span, Rule as SyntaxRule, SyntaxTree } from "../../grammar/tree.ts";
import type { Program, Rule } from "../core/program.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";

/** A policy with no errors, as the lints see it. */
export interface Subject {
  readonly program: Program;
  /** Every file but the prelude, the root first. */
  readonly trees: readonly SyntaxTree[];
  /** The files that the author can change: all but those of the standard library. */
  readonly ownTrees: readonly SyntaxTree[];
  /** Fingerprints of the decisions that did not scan before the last edit. Linting brings it up to date. */
  readonly quickDecisions?: Set<string> | undefined;
}

export type Lint = (subject: Subject) => Diagnostic[];

/** The relations that a policy derives for the engine to read, with an action's index first. */
export const decisionNames: readonly string[] = [
  "IsAuthorized",
  "Unauthorized",
  "DenialReason",
  "ApplyTransform",
];

export function rulesIn(trees: readonly SyntaxTree[]): SyntaxRule[] {
  return trees.flatMap((tree) => tree.items.filter((item) => item.kind === "rule"));
}

export function isOwn({ ownTrees }: Subject, span: Span): boolean {
  return ownTrees.some((tree) => tree.file.path === span.file.path);
}

export function decisionRules({ rules, decisions }: Program): Rule[] {
  const relations = Object.values(decisions ?? {});
  return rules.filter((rule) => rule.source.authored && relations.includes(rule.relation));
}

export function placeOf({ file, start }: Span): string {
  return `${start} ${file.path}`;
}
