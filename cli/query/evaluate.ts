import type { Program, Relation } from "../../compiler/core/program.ts";
import type { Functors } from "../../frame/functors.ts";
import type { Value } from "../../runtime/evaluator/value.ts";
import type { SessionEvent } from "../../runtime/index.ts";
import { checksIn, type PendingCheck } from "../../runtime/log/checks.ts";
import { queryEngines } from "../../runtime/log/queries.ts";

export type Moment = Pick<PendingCheck, "history" | "world" | "request">;

export interface Answer {
  readonly relation: Relation;
  readonly rows: readonly (readonly Value[])[];
  readonly failure?: string;
}

const emptySession: readonly SessionEvent[] = [
  { type: "session", version: 1 },
  { type: "check", actions: [], inputs: [] },
];

/** The facts that the check at `index` sees. By default, those of a new session with no action. */
export function momentAt(events = emptySession, index = 1): Moment {
  for (const check of checksIn(events)) if (check.index === index) return check;
  throw new Error(`event ${index} is not a check`);
}

/** Generates code for these relations, and gives the function that runs it. */
export async function prepareQuery(
  program: Program,
  relations: readonly Relation[],
  functors: Functors,
): Promise<(moment: Moment) => Answer[]> {
  const { instantiate } = await import("../../compiler/load.ts");
  const policy = await instantiate(program, { queries: [...relations] });
  const engineAt = queryEngines(policy, functors);
  return (moment) => {
    const engine = engineAt(moment);
    return relations.map((relation) => ({ relation, ...engine.query(relation.name, moment.request) }));
  };
}
