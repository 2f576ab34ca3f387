// The warning `rule_scans`. It needs a plan, which takes longer than all other checks together.
import { atomsIn } from "../core/components.ts";
import { groupBy } from "../core/group-by.ts";
import type { Program, Relation, Rule, SourceRule } from "../core/program.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { scanWarnings } from "../plan/scans.ts";
import { planProgram } from "../strategies/index.ts";
import { fingerprinter } from "./analysis/fingerprints.ts";
import type { Subject } from "./subject.ts";

export function scanningRules({ program, quickDecisions }: Subject): Diagnostic[] {
  if (!program.decisions) return [];
  return quickDecisions ? scansAfterEdit(program, quickDecisions) : scanWarnings(planProgram(program));
}

/** A decision's cost depends only on the rules that it reaches, so one that was quick stays so until they change. */
function scansAfterEdit(program: Program, quick: Set<string>): Diagnostic[] {
  const relations: Relation[] = Object.values(program.decisions ?? {});
  const deciding = program.rules.filter((rule) => relations.includes(rule.relation));
  const fingerprintOf = fingerprinter(program.rules);
  const fingerprints = new Map<SourceRule, string>();
  const open: Rule[] = [];
  for (const [source, rules] of groupBy(deciding, (rule) => rule.source)) {
    const fingerprint = fingerprintOf(rules);
    fingerprints.set(source, fingerprint);
    if (!quick.has(fingerprint)) open.push(...rules);
  }

  const plan = planProgram({ ...program, rules: reachedFrom(open, program.rules) });
  const warnings = scanWarnings(plan);
  for (const decision of warnings.length > 0 ? plan.decisions : []) {
    if (scanWarnings({ ...plan, decisions: [decision] }).length > 0) fingerprints.delete(decision.source);
  }
  quick.clear();
  for (const fingerprint of fingerprints.values()) quick.add(fingerprint);
  return warnings;
}

/** In the order of `rules`. */
function reachedFrom(roots: readonly Rule[], rules: readonly Rule[]): Rule[] {
  const unread = groupBy(rules, (rule) => rule.relation);
  const reached = new Set(roots);
  // A set's iterator also visits what is added on the way.
  for (const { body } of reached) {
    for (const { relation } of atomsIn(body)) {
      for (const rule of unread.get(relation) ?? []) reached.add(rule);
      unread.delete(relation);
    }
  }
  return rules.filter((rule) => reached.has(rule));
}
