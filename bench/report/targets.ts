import type { Finding } from "../section.ts";
import { count, figure } from "./format.ts";

/** Above 1, the bound is broken. */
function strain({ value = 0, bound }: Finding): number {
  return "atMost" in bound ? value / bound.atMost : bound.atLeast / value;
}

const isMissed = (finding: Finding): boolean => finding.value !== undefined && !(strain(finding) <= 1);

function rowFor(findings: readonly Finding[]): string[] {
  const measured = findings.filter(({ value }) => value !== undefined);
  const worst = measured.toSorted((a, b) => strain(b) - strain(a))[0] ?? (findings[0] as Finding);
  const { measure, bound, unit, value, where } = worst;
  const needed = "atMost" in bound ? `≤ ${figure(bound.atMost)}` : `≥ ${count(bound.atLeast)}`;
  const start = [measure, `${needed}${unit}`];
  if (value === undefined) return [...start, where ?? "", "not measured"];
  const misses = measured.filter(isMissed).length;
  const missed = measured.length > 1 ? `**missed** in ${misses} of ${measured.length}` : "**missed**";
  return [...start, `${figure(value)}${unit}${where ? ` (${where})` : ""}`, misses > 0 ? missed : "met"];
}

/** A row for each measure, with its worst finding. */
export function targetTable(findings: readonly Finding[]): string[][] {
  const measures = [...new Set(findings.map(({ measure }) => measure))];
  const rows = measures.map((measure) => rowFor(findings.filter((finding) => finding.measure === measure)));
  return [["Measure", "Aim", "Worst", "Result"], ...rows];
}
