// Finds the rules that go through the session at each check.
import type { SourceRule } from "../core/program.ts";
import { ruleScans } from "../diagnostics/catalogue/cost.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { GrowthFinder } from "./growth.ts";
import type { Plan, Scan } from "./plan.ts";

function isOwn({ authored, file }: SourceRule): boolean {
  return authored && !file.startsWith("sasy/");
}

/** Each warning stands at the author's rule that holds the scan, or else at the decision that leads to it. */
export function scanWarnings(plan: Plan): Diagnostic[] {
  const finder = new GrowthFinder(plan);
  const found = new Map<SourceRule, Scan>();
  for (const { procedure, source } of plan.decisions) {
    for (const product of procedure.clauses.flatMap((clause) => finder.of(clause))) {
      const { scan, sources = [] } = product.find((cause) => cause.scan) ?? {};
      const rule = sources.slice(0, 1).find(isOwn) ?? source;
      if (scan && !found.has(rule)) found.set(rule, scan);
    }
  }
  return [...found].map(([{ span }, scan]) => ruleScans.at(span, scan));
}
