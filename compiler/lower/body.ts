import type { Expression, Span } from "../../grammar/tree.ts";
import type { Clause } from "../check/rules/clause.ts";
import type { Callee, Term, Type, Variable } from "../core/program.ts";

/** What the lowering of one kind of expression needs of the body that it adds to. */
export interface BodyBuilder {
  readonly lowering: { readonly clause: Clause };
  readonly span: Span;
  /** The positions that range over lists in this body, each under a key that says over which. */
  readonly positions: Map<unknown, Variable>;
  typeOf(node: Expression): Type;
  term(node: Expression): Term;
  apply(result: Term, callee: Callee, args: readonly Term[]): void;
  operate(name: string, result: Term, args: readonly Term[]): void;
}
