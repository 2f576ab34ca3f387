/** What a whole policy may hold. grammar/limits.ts has the limits of one file. */
export const policyLimits = {
  includeDepth: 64,
  files: 1_000,
  /** UTF-16 code units in the policy and its includes. */
  totalLength: 8_000_000,
  /** Of one rule, once `;` and its heads are multiplied out. */
  alternatives: 4_096,
  /** The terms and conditions that multiplying out adds, over all rules. */
  repeatedTerms: 1_000_000,
  /** Terms and conditions in one alternative. */
  terms: 8_192,
  /** In one rule. */
  aggregates: 64,
  errors: 200,
} as const;
