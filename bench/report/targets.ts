import type { Finding } from "../section.ts";
import { count, figure } from "./format.ts";

const targets = [1, 2, 3, 4, 5, 6] as const;

/** Above 1, the bound is broken. */
function strain({ value = 0, bound }: Finding): number {
  return "atMost" in bound ? value / bound.atMost : bound.atLeast / value;
}

const isMissed = (finding: Finding): boolean => finding.value !== undefined && !(strain(finding) <= 1);

function rowFor(findings: readonly Finding[]): string[] {
  const measured = findings.filter(({ value }) => value !== undefined);
  const worst = measured.toSorted((a, b) => strain(b) - strain(a))[0] ?? (findings[0] as Finding);
  const { target, measure, bound, unit, value, where } = worst;
  const needed = "atMost" in bound ? `≤ ${count(bound.atMost)}` : `≥ ${count(bound.atLeast)}`;
  const start = [`${target}`, measure, `${needed}${unit}`];
  if (value === undefined) return [...start, where ?? "", "not measured"];
  const misses = measured.filter(isMissed).length;
  const missed = measured.length > 1 ? `**missed** in ${misses} of ${measured.length}` : "**missed**";
  return [...start, `${figure(value)}${unit}${where ? ` (${where})` : ""}`, misses > 0 ? missed : "met"];
}

/** A row for each measure of each target, with its worst finding. */
export function targetTable(findings: readonly Finding[]): string[][] {
  const rows = targets.flatMap((target) => {
    const own = findings.filter((finding) => finding.target === target);
    if (own.length === 0) return [[`${target}`, "", "", "", "not measured"]];
    const measures = new Set(own.map(({ measure }) => measure));
    return [...measures].map((measure) => rowFor(own.filter((finding) => finding.measure === measure)));
  });
  return [["Target", "Measure", "Needed", "Worst", "Result"], ...rows];
}
