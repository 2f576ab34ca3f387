import type { Meter } from "./meter.ts";
import type { World } from "./world.ts";

/** How long derived rows stay right: for good, until metadata is appended, or for one check. */
export type Lifetime = "session" | "metadata" | "check";

export interface Temporary {
  clear(): void;
}

/** What the evaluator's caches share. */
export interface Scope {
  readonly world: World;
  readonly meter: Meter;
  /** Cleared when the check ends, however it ends. */
  readonly temporaries: Temporary[];
}

/** Changes when rows of that lifetime must be derived again. */
export function versionOf(scope: Scope, lifetime: Lifetime): number {
  return lifetime === "metadata" ? scope.world.metadata.length : 0;
}
