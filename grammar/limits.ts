/** What one file may hold. Later phases recurse over the tree, and rely on these to stay within the stack. */
export const syntaxLimits = {
  /** UTF-16 code units. */
  sourceLength: 4_000_000,
  /** Brackets, negations and prefix operators inside one another. */
  nesting: 128,
  /** The longest path down a rule's tree, on which `a + b + c` counts as two. */
  height: 512,
  /** Conditions that must hold together in one alternative of a rule. */
  conditions: 256,
  /** Errors reported for one file. */
  problems: 100,
} as const;
