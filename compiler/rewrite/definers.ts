// Which literals give each variable its value: the stages of ../core/meaning.md.
import type { Span } from "../../grammar/tree.ts";
import type { Literal, Pattern, Term, Variable } from "../core/program.ts";

/** Several alternatives of a rule, as one literal. The head of each is its inputs, then its outputs. */
export interface Disjunction {
  readonly kind: "disjunction";
  readonly alternatives: readonly Staging[];
  /** The same for disjunctions that differ only in their variables. */
  readonly shape: string;
  readonly span: Span;
}

/** A literal, read in the direction in which it computes `outputs` from `inputs`. */
export interface Reading {
  readonly literal: Literal | Disjunction;
  /** Which of the literal's directions it is. The usual one is 0. */
  readonly way: number;
  readonly inputs: readonly Pattern[];
  readonly outputs: readonly Pattern[];
}

export interface Staging {
  readonly head: readonly Term[];
  /** For each literal of the body, the direction in which it defines something, or else its usual one. */
  readonly readings: readonly Reading[];
  /** The readings that define each variable. A variable comes after those that it is computed from. */
  readonly definers: ReadonlyMap<Variable, readonly Reading[]>;
}

export function stage(head: readonly Term[], body: readonly Literal[], outer: readonly Variable[]): Staging {
  const choices = body.map(readingsOf);
  const definers = new Map<Variable, Reading[]>(outer.map((variable) => [variable, []]));
  const isDefined = (term: Pattern): boolean => term.kind !== "variable" || definers.has(term);
  const defining = new Set<Reading>();
  const define = (readings: readonly Reading[]): boolean => {
    const found = new Map<Variable, Reading[]>();
    for (const reading of readings) {
      for (const output of reading.outputs) {
        if (output.kind !== "variable" || definers.has(output)) continue;
        found.set(output, [...(found.get(output) ?? []), reading]);
        defining.add(reading);
      }
    }
    for (const [variable, own] of found) definers.set(variable, own);
    return found.size > 0;
  };
  const all = choices.flat();
  define(all.filter(({ literal }) => literal.kind === "atom"));
  while (define(all.filter(({ inputs }) => inputs.every(isDefined))));
  return {
    head,
    definers,
    readings: choices.map((own) => own.find((reading) => defining.has(reading)) ?? own[0]),
  };
}

function readingsOf(literal: Literal): [Reading, ...Reading[]] {
  const reading = (inputs: readonly Pattern[], outputs: readonly Pattern[], way = 0): Reading => ({
    literal,
    way,
    inputs,
    outputs,
  });
  switch (literal.kind) {
    case "atom":
      return [literal.negated ? reading(literal.args, []) : reading([], literal.args)];
    case "compare": {
      const { left, right } = literal;
      const test = reading([left, right], []);
      return literal.operator === "="
        ? [test, reading([left], [right], 1), reading([right], [left], 2)]
        : [test];
    }
    case "apply":
      return [reading(literal.args, [literal.result])];
    case "aggregate":
      return [reading(literal.outer, [literal.result, ...literal.witnesses.map(({ outside }) => outside)])];
    case "construct": {
      const match = reading([literal.value], literal.fields);
      const buildable = literal.fields.every((field) => field.kind !== "wildcard");
      return buildable ? [match, reading(literal.fields, [literal.value], 1)] : [match];
    }
  }
}
