import type { Verdict } from "../../runtime/index.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";
import { describeAction } from "../sessions/describe.ts";
import type { Cause, Flip } from "./flips.ts";

/** What lets more through comes first. */
const headings: readonly (readonly [heading: string, from: readonly Verdict[], to: Verdict])[] = [
  ["Newly allowed", ["deny", "ask"], "allow"],
  ["Newly asked, were denied", ["deny"], "ask"],
  ["Newly asked, were allowed", ["allow"], "ask"],
  ["Newly denied", ["allow", "ask"], "deny"],
];

function sections(flips: readonly Flip[]): { heading: string; flips: Flip[] }[] {
  return headings.map(([heading, from, to]) => ({
    heading,
    flips: flips.filter((flip) => from.includes(flip.old.verdict) && flip.new.verdict === to),
  }));
}

export function inOrder(flips: readonly Flip[]): Flip[] {
  return sections(flips).flatMap((section) => section.flips);
}

function describeCause({ rule, change }: Cause): string {
  return visibleLine(rule === undefined ? change : `${rule.file}:${rule.line} ${change}`);
}

function describeFlip(flip: Flip): string {
  const where = visibleLine(
    `${flip.file}:${flip.line}:${flip.session === undefined ? "" : ` ${flip.session}:`}`,
  );
  return `${where} ${describeAction(flip.action)} (${flip.old.verdict} -> ${flip.new.verdict})`;
}

/** Each flip is listed once, under all the rules that it takes. */
export function formatFlips(flips: readonly Flip[]): string[] {
  return sections(flips).flatMap((section) => {
    if (section.flips.length === 0) return [];
    const byCause = new Map<string, string[]>();
    for (const flip of section.flips) {
      const causes = flip.causes.map((cause) => `  ${describeCause(cause)}`).join("\n");
      const group = byCause.get(causes) ?? [causes];
      group.push(`    ${describeFlip(flip)}`);
      byCause.set(causes, group);
    }
    return [`${section.heading} (${section.flips.length})`, ...[...byCause.values()].flat(), ""];
  });
}
