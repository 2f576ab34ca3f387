import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { policyLimits } from "./limits.ts";

/** Ends the analysis at once, when to go on would cost too much or say nothing of use. */
export class Refusal extends Error {
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    super(diagnostic.message);
    this.diagnostic = diagnostic;
  }
}

export class TooManyErrors extends Error {}

/** The diagnostics of one analysis. */
export class Findings {
  /** By place and code: the alternatives of a rule are checked one by one, and share their faults. */
  readonly #found = new Map<string, Diagnostic>();
  readonly #excused = new Set<string>();
  #errors = 0;
  #missesFile = false;

  get all(): Diagnostic[] {
    return [...this.#found.values()];
  }

  get hasErrors(): boolean {
    return this.#errors > 0;
  }

  report(diagnostic: Diagnostic): void {
    const { file, line, column, code, severity } = diagnostic;
    const key = `${line}:${column}:${code}:${file}`;
    if (this.#found.has(key)) return;
    if (severity === "error" && ++this.#errors > policyLimits.errors) throw new TooManyErrors();
    this.#found.set(key, diagnostic);
  }

  /** Notes that an error already reported may be why `name` seems to be missing or unread. */
  excuse(name: string): void {
    this.#excused.add(name);
  }

  /** A file that could not be read may define or read any name. */
  excuseAll(): void {
    this.#missesFile = true;
  }

  isExcused(name: string): boolean {
    return this.#missesFile || this.#excused.has(name);
  }
}
