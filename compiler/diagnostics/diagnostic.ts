/** A fault or a warning, as plain data. Lines and columns count from 1. */
export interface Diagnostic {
  /** Stable, subject first: `relation_unknown`. */
  readonly code: string;
  readonly severity: "error" | "warning";
  /** What is wrong, in one line. */
  readonly message: string;
  /** How to mend it. */
  readonly help?: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The source line, and how many of its characters from `column` on are at fault. */
  readonly excerpt: string;
  readonly length: number;
  /** What to write in place of those characters, where the mend is plain. */
  readonly replacement?: string;
}
