// One head of a rule with one alternative of its body, and what checking learns of it.
import type { Atom, Expression } from "../../../grammar/tree.ts";
import type { Node } from "../../../grammar/walk.ts";
import type { RelationSymbol } from "../declarations/relations.ts";
import type { Placed } from "../sources.ts";
import type { Cell } from "../types/cell.ts";
import type { Conjunct } from "./alternatives.ts";

export type ExpressionOf<Kind extends Expression["kind"]> = Expression & { readonly kind: Kind };

/** A variable of one scope. An aggregate's own `x` and the rule's `x` are two. */
export interface Local {
  readonly name: string;
  readonly cell: Cell;
}

export interface AggregateScope {
  readonly conjuncts: readonly Conjunct[];
  /** The variables that belong to this aggregate, and not to one inside it. */
  readonly locals: readonly Local[];
  readonly outer: ReadonlySet<Local>;
  readonly witnesses: readonly { readonly inside: Local; readonly outside: Local }[];
  /** It ranges over the rows of its one atom, and not over the values of `locals`. */
  readonly overRows: boolean;
}

export interface Clause {
  readonly rule: Placed<"rule">;
  readonly head: Atom;
  /** What the clause adds rows to: `DenialReason` for a policy's `Unauthorized`. */
  readonly relation: RelationSymbol;
  readonly conjuncts: readonly Conjunct[];
  /** Every alternative of the rule, this one too. */
  readonly siblings: readonly (readonly Conjunct[])[];
  /** The parts of the rule that stand under a `!`, within their own aggregate. */
  readonly negatedParts: ReadonlySet<Node>;
  /** The subscripts that go through the elements of a list, where the others look one up. */
  readonly ranging: Set<Expression>;
  readonly variables: Map<Expression, Local>;
  readonly aggregates: Map<Expression, AggregateScope>;
  readonly cells: Map<Expression, Cell>;
}
