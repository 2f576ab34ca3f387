// How rewriting and the strategies meet, so that neither needs the other's code.
import type { Clause, Column, Predicate } from "../analysis/clause.ts";
import type { Primitives } from "./ancestry.ts";

/** What a strategy may ask of the rewriter. */
export interface Helpers {
  readonly primitive: Primitives;
  /** A new predicate that is evaluated on demand. Its clauses are rewritten as a policy's are. */
  define(
    title: Pick<Predicate, "name" | "written">,
    columns: readonly Column[],
    clauses: readonly Clause[],
  ): Predicate;
  /** Finishes the rule of a flow, which no strategy rewrites again. */
  callable(clause: Clause): Clause;
}

/** What the rewriter asks of the strategies. */
export interface Rewrites {
  /** For relations that read each other. May give the rules of each without the recursion. */
  recursion(predicates: readonly Predicate[]): readonly (readonly Clause[])[] | undefined;
  /** The rules that an aggregate ranges over. Its first `outer` columns are given. */
  aggregate(predicate: Predicate, outer: number): readonly Clause[];
  /** Rules that together mean what the clause does. */
  clause(clause: Clause): Clause[];
}
