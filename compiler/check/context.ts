import type { Functors } from "./declarations/functors.ts";
import type { Relations } from "./declarations/relations.ts";
import type { Types } from "./declarations/types.ts";
import type { Findings } from "./findings.ts";

/** What the rules are checked against. */
export interface Context {
  readonly types: Types;
  readonly functors: Functors;
  readonly relations: Relations;
  readonly findings: Findings;
}
