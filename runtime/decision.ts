export type Verdict = "allow" | "ask" | "deny";

export type ReasonKind = "block" | "ask" | "unlisted" | "anonymous" | "error";

export interface RuleLocation {
  readonly file: string;
  readonly line: number;
}

export interface Reason {
  readonly kind: ReasonKind;
  readonly message: string;
  /** What to do about it, or `""`. */
  readonly suggestion: string;
  /** Absent where no rule of the policy gave the reason. */
  readonly rule?: RuleLocation;
}

export interface Decision {
  readonly verdict: Verdict;
  readonly reasons: readonly Reason[];
  /** Empty on a denial. */
  readonly transforms: readonly string[];
  /** What the session's candidate policy decided, if its verdict or its transforms are not the policy's. */
  readonly candidate?: Decision;
}

export function errorDecision(message: string, suggestion = ""): Decision {
  return { verdict: "deny", reasons: [{ kind: "error", message, suggestion }], transforms: [] };
}
