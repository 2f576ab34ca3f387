// Which literals of a body give its variables their values.
import type { Literal, Pattern, Variable } from "../core/program.ts";

interface Binder {
  readonly literal: Literal;
  readonly needs: readonly Pattern[];
  readonly gives: readonly Pattern[];
}

function waysToBind(literal: Literal): Binder[] {
  const way = (needs: readonly Pattern[], gives: readonly Pattern[]): Binder => ({ literal, needs, gives });
  switch (literal.kind) {
    case "atom":
      return literal.negated ? [] : [way([], literal.args)];
    case "compare":
      return literal.operator === "="
        ? [way([literal.left], [literal.right]), way([literal.right], [literal.left])]
        : [];
    case "apply":
      return [way(literal.args, [literal.result])];
    case "construct":
      return [way([literal.value], literal.fields), way(literal.fields, [literal.value])];
    case "aggregate":
      return [way(literal.outer, [literal.result, ...literal.witnesses.map(({ outside }) => outside)])];
  }
}

/** An earlier literal is preferred to a later one. */
export class Binders {
  readonly #binders = new Map<Pattern, Binder>();
  readonly #given: readonly Pattern[];

  constructor(body: readonly Literal[], given: readonly Variable[] = []) {
    this.#given = given;
    const waiting = body.flatMap(waysToBind);
    const isReady = ({ needs }: Binder): boolean => needs.every((term) => this.binds(term));
    for (let at = waiting.findIndex(isReady); at >= 0; at = waiting.findIndex(isReady)) {
      const binder = waiting.splice(at, 1)[0] as Binder;
      for (const term of binder.gives) {
        if (term.kind === "variable" && !this.binds(term)) this.#binders.set(term, binder);
      }
    }
  }

  binds(term: Pattern): boolean {
    return term.kind === "constant" || this.#given.includes(term) || this.#binders.has(term);
  }

  binderOf(term: Pattern): Literal | undefined {
    return this.#binders.get(term)?.literal;
  }

  /** Enough literals to bind `variables`. */
  of(variables: readonly Variable[]): Literal[] {
    const terms = new Set<Pattern>(variables);
    for (const term of terms) for (const needed of this.#binders.get(term)?.needs ?? []) terms.add(needed);
    return [...new Set([...terms].flatMap((term) => this.binderOf(term) ?? []))].reverse();
  }
}
