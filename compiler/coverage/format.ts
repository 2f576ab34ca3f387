import { visibleLine } from "../../stdlib/text/visible.ts";
import { type CoverageReport, isCovered, type RuleCoverage } from "./report.ts";

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
}

export function formatCoverage({
  policy,
  rules,
  covered,
  total,
  percent,
  incomplete,
}: CoverageReport): string {
  const unfired = rules
    .filter(({ fired }) => fired === 0)
    .map(({ file, line, head }) => `${file}:${line}  ${head}`);
  const undecided = rules
    .filter(({ fired }) => fired > 0)
    .flatMap(({ file, conditions }) =>
      conditions
        .filter((condition) => !isCovered(condition))
        .map(
          ({ line, text, held }) =>
            `${file}:${line}  ${text}  (${held ? "never the one to fail" : "never held"})`,
        ),
    );
  return [
    ...section("Rules that never fired:", unfired),
    ...section("Conditions that never decided anything:", undecided),
    ...(incomplete > 0 ? [`Checks measured only in part, at the work limit: ${incomplete}`] : []),
    `Coverage of ${policy}: ${percent}% (${covered} of ${total} rules and conditions)`,
  ]
    .map(visibleLine)
    .join("\n");
}

/** A rule is a line, and a condition is a branch of it. A line of several rules counts as its least fired. */
function lcovRecord(file: string, rules: readonly RuleCoverage[]): string[] {
  const lines = new Map<number, number>();
  for (const { line, fired } of rules) lines.set(line, Math.min(fired, lines.get(line) ?? fired));
  const branches = rules.flatMap(({ line, fired, conditions }, block) =>
    conditions.map(
      (condition, at) => `BRDA:${line},${block},${at},${fired > 0 ? Number(isCovered(condition)) : "-"}`,
    ),
  );
  return [
    "TN:",
    `SF:${visibleLine(file)}`,
    ...branches,
    `BRF:${branches.length}`,
    `BRH:${rules.flatMap(({ conditions }) => conditions).filter(isCovered).length}`,
    ...[...lines].map(([line, fired]) => `DA:${line},${fired}`),
    `LF:${lines.size}`,
    `LH:${[...lines.values()].filter((fired) => fired > 0).length}`,
    "end_of_record",
  ];
}

export function formatLcov(reports: readonly CoverageReport[]): string {
  return reports
    .flatMap(({ rules }) =>
      [...new Set(rules.map(({ file }) => file))].flatMap((path) =>
        lcovRecord(
          path,
          rules.filter(({ file }) => file === path),
        ),
      ),
    )
    .map((line) => `${line}\n`)
    .join("");
}
