import type { SessionEvent } from "../../runtime/log/events.ts";
import { type AnalyseOptions, analyse } from "../check/index.ts";
import { PolicyError } from "../load.ts";
import { type CheckOptions, explainCheck } from "./check.ts";
import type { Explanation } from "./explanation.ts";

export interface PolicyExplainer {
  /** As the `policy` of a check that this policy decided. */
  readonly hash: string;
  /** The functors that `explain` must be given. */
  readonly functors: readonly string[];
  /** Explains one check among the events that a session stored, which it does not validate. */
  explain(events: readonly SessionEvent[], options?: Omit<CheckOptions, "work">): Explanation;
}

/** For many checks under one policy, which is read once and never compiled. Throws a `PolicyError`. */
export function createExplainer(
  source: string,
  options: Pick<AnalyseOptions, "file" | "readFile"> = {},
): PolicyExplainer {
  const { program, diagnostics } = analyse(source, options);
  if (!program) throw new PolicyError(diagnostics);
  return {
    hash: program.hash,
    functors: program.functors.map(({ name }) => name),
    explain: (events, chosen) => explainCheck(program, events, chosen),
  };
}
