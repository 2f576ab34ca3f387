export interface ConditionCoverage {
  readonly line: number;
  /** As its author wrote it. */
  readonly text: string;
  /** At some check the rule fired by way of it. */
  readonly held: boolean;
  /** At some check it alone kept the rule from giving a row. */
  readonly decided: boolean;
}

export interface RuleCoverage {
  /** The path by which the file was read. */
  readonly file: string;
  readonly line: number;
  readonly head: string;
  /** The number of checks at which it gave a row. */
  readonly fired: number;
  /** Those that test something: a condition that the rule needs for a variable's value is not among them. */
  readonly conditions: readonly ConditionCoverage[];
}

export interface CoverageReport {
  readonly policy: string;
  readonly checks: number;
  /** The checks at which the work limit cut the measurement short. */
  readonly incomplete: number;
  /** The rules that fired, and the conditions that both held and decided. */
  readonly covered: number;
  readonly total: number;
  /** From 0 to 100, rounded down to one decimal place. */
  readonly percent: number;
  readonly rules: readonly RuleCoverage[];
}

export function isCovered({ held, decided }: ConditionCoverage): boolean {
  return held && decided;
}
