// The predicates that the engine supplies.

import { Level, type Predicate, type Primitive, predicateOf } from "../analysis/clause.ts";
import type { Field } from "../core/program.ts";

const aboutOneMessage: readonly Primitive[] = [
  "SentMessage",
  "ToolResult",
  "ToolStarted",
  "ToolFailed",
  "MessageMetadata",
  "MessagePlace",
];
const ofTheSession: readonly Primitive[] = ["Principal", "PrincipalRole", "Entity", "TenantId"];

/** The columns of those that a rewrite may bring in although no rule names them. */
const primitiveColumns: Partial<Record<Primitive, readonly string[]>> = {
  DependsOn: ["later", "earlier"],
  CurrentAncestor: ["id"],
  InContext: ["id"],
};

export function suppliedPredicate(name: Primitive, fields?: readonly Field[]): Predicate {
  const columns =
    fields ?? (primitiveColumns[name] ?? []).map((column): Field => ({ name: column, type: "symbol" }));
  const level =
    name === "PolicyMetadata" ? Level.metadata : ofTheSession.includes(name) ? Level.session : Level.check;
  return {
    ...predicateOf(
      name,
      columns.map((column) => ({ ...column, uncertain: false })),
    ),
    strategy: { kind: "supplied", name },
    level,
    ...(aboutOneMessage.includes(name) && { anchor: { column: 0, level: Level.constant, many: [] } }),
  };
}
