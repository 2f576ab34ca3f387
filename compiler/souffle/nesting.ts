// Core rules name every intermediate value. Most of those can go back to where the author wrote them.

import { literalsIn, patternsOf } from "../core/literals.ts";
import type { Aggregate, Apply, Construct, Literal, Pattern, Rule, Variable } from "../core/program.ts";
import { Binders } from "./binders.ts";

/** The terms of a literal, less those that are inside an aggregate's braces. */
export function termsOf(literal: Literal): Pattern[] {
  return patternsOf(literal).filter((term) => term !== undefined);
}

function definedBy(literal: Literal): Pattern | undefined {
  if (literal.kind === "construct") return literal.value;
  const isCall =
    literal.kind === "apply" && literal.callee.kind !== "field" && literal.callee.kind !== "range";
  return isCall ? literal.result : undefined;
}

export class Nesting {
  /** A witness is one variable in Soufflé, and two in core rules. */
  readonly #outside = new Map<Variable, Variable>();
  readonly #uses = new Map<Variable, number>();
  readonly #definitions = new Map<Variable, Apply | Construct>();

  constructor({ head, body }: Rule) {
    const literals = literalsIn(body);
    for (const literal of literals) {
      if (literal.kind !== "aggregate") continue;
      for (const { inside, outside } of literal.witnesses) this.#outside.set(inside, outside);
    }
    for (const term of [...head, ...literals.flatMap(termsOf)]) {
      if (term.kind === "variable") this.#uses.set(term, (this.#uses.get(term) ?? 0) + 1);
    }
    this.#nestTemporaries(body, head);
    for (const literal of literals) if (literal.kind === "aggregate") this.#nestCalls(literal);
  }

  /** Nests each temporary that one literal defines and one other place, outside any aggregate, reads. */
  #nestTemporaries(body: readonly Literal[], head: readonly Pattern[]): void {
    const own = [
      ...head,
      ...body.flatMap((literal) => (literal.kind === "aggregate" ? [] : termsOf(literal))),
    ];
    for (const literal of body) {
      const variable = definedBy(literal);
      if (variable?.kind !== "variable" || !variable.standsFor || this.#definitions.has(variable)) continue;
      if (this.#uses.get(variable) === 2 && own.filter((term) => term === variable).length === 2) {
        this.#definitions.set(variable, literal as Apply | Construct);
      }
    }
  }

  /** In an aggregate's braces `=` binds nothing, so a call is written out wherever its result is read. */
  #nestCalls({ body, outer }: Aggregate): void {
    const binders = new Binders(
      body.filter(({ kind }) => kind !== "compare"),
      outer,
    );
    for (const literal of body) {
      if (literal.kind !== "apply" || literal.result.kind !== "variable") continue;
      if (binders.binderOf(literal.result) === literal) this.#definitions.set(literal.result, literal);
    }
  }

  merged(variable: Variable): Variable {
    const outside = this.#outside.get(variable);
    return outside ? this.merged(outside) : variable;
  }

  /** The literal to write in the variable's place. */
  definitionOf(variable: Variable): Apply | Construct | undefined {
    return this.#definitions.get(variable);
  }

  isNested(literal: Literal): boolean {
    const variable = definedBy(literal);
    return variable?.kind === "variable" && this.#definitions.get(variable) === literal;
  }
}
