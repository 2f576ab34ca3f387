import type { Program } from "../../compiler/core/program.ts";
import type { RulePlan } from "../../compiler/plan/describe.ts";
import { describePlan } from "../../compiler/strategies/index.ts";
import { counted } from "../../frame/output.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";
import { locateRule } from "../policy.ts";

export interface PolicyPlan {
  readonly policy: string;
  readonly rules: readonly RulePlan[];
}

export function planOf(policy: string, program: Program): PolicyPlan {
  return { policy, rules: describePlan(program).rules.map((rule) => locateRule(rule, policy)) };
}

function formatRule({ file, line, text, steps, cost, scan }: RulePlan): string {
  const [first, ...rest] = text.split(/\r?\n/);
  return [
    `${visibleLine(file)}:${line}: ${first}${rest.length > 0 ? " …" : ""}`,
    ...steps.map((step, index) => `  ${index + 1}. ${visibleLine(step)}`),
    `  cost: ${cost}`,
    ...(scan === undefined ? [] : [`  scans the session: ${visibleLine(scan)}`]),
  ].join("\n");
}

export function formatPlan({ policy, rules }: PolicyPlan): string {
  const scans = rules.filter(({ scan }) => scan !== undefined).length;
  const summary = `${visibleLine(policy)}: ${counted(rules.length, "rule")}, ${scans} scanning the session`;
  return [...rules.map(formatRule), summary].join("\n\n");
}
