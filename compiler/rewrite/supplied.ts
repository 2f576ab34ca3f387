// The predicates that the engine supplies.
import type { Field, Supplied } from "../core/program.ts";
import { Level, type Predicate, predicateOf } from "./clause.ts";

const aboutOneMessage: readonly Supplied[] = [
  "SentMessage",
  "ToolResult",
  "ToolStarted",
  "ToolFailed",
  "MessageMetadata",
  "MessagePlace",
];
const ofTheSession: readonly Supplied[] = ["Principal", "PrincipalRole", "Entity", "TenantId"];

/** The columns of those that a rewrite may bring in although no rule names them. */
const primitiveColumns: Partial<Record<Supplied, readonly string[]>> = {
  DependsOn: ["later", "earlier"],
  CurrentAncestor: ["id"],
};

export function suppliedPredicate(name: Supplied, fields?: readonly Field[]): Predicate {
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
    ...(aboutOneMessage.includes(name) && { anchor: { column: 0, level: Level.constant } }),
  };
}
