// What an editor needs to know of a policy, as plain data.
import type { Diagnostic } from "../diagnostics/diagnostic.ts";

/** Lines and columns count from 1. A library's file is given by its path on disk. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly length: number;
}

export interface PolicySymbol {
  readonly kind: "relation" | "functor" | "type" | "branch" | "variable";
  readonly name: string;
  /** As a declaration would have it, with inferred types filled in. */
  readonly signature: string;
  /** The comment above its declaration, or else above its first rule. */
  readonly docs: string;
  /** Whether the author's files define it, and not the prelude or the library. */
  readonly own: boolean;
  /** Its declaration, then the heads of its rules. For a variable, its first use. */
  readonly definitions: readonly Place[];
  /** Every place that names it, its definitions too. */
  readonly references: readonly Place[];
  /** For a variable: the rule that it belongs to. */
  readonly rule?: RuleOutline;
  /** For a record type: the names of its fields. */
  readonly fields?: readonly string[];
}

export interface RuleOutline {
  readonly file: string;
  readonly line: number;
  readonly lastLine: number;
  /** How the rule's cost in a check grows. Absent for a fact, and while the policy has errors. */
  cost(): string | undefined;
}

export interface Outline {
  readonly diagnostics: readonly Diagnostic[];
  /** The paths of the policy and of its own includes. */
  readonly files: readonly string[];
  /** The modules that it may include, such as `sasy/flow.dl`. */
  readonly libraries: readonly string[];
  /** Worked out on first use, since most edits need only the diagnostics. */
  contents(): { readonly symbols: readonly PolicySymbol[]; readonly rules: readonly RuleOutline[] };
}
