// Which literals give a variable its value, and which only test it: see core/meaning.md.
import type { Literal, Pattern, Variable } from "../core/program.ts";

/** One direction in which a literal can compute: once `inputs` have values, so have `outputs`. */
export interface Direction {
  readonly inputs: readonly Variable[];
  readonly outputs: readonly Variable[];
}

export function variablesIn(patterns: readonly Pattern[]): Variable[] {
  return patterns.filter((pattern) => pattern.kind === "variable");
}

function direction(inputs: readonly Pattern[], outputs: readonly Pattern[]): Direction {
  return { inputs: variablesIn(inputs), outputs: variablesIn(outputs) };
}

export function directionsOf(literal: Literal): Direction[] {
  switch (literal.kind) {
    case "atom":
      return [literal.negated ? direction(literal.args, []) : direction([], literal.args)];
    case "compare": {
      const { left, right } = literal;
      if (literal.operator !== "=") return [direction([left, right], [])];
      return [direction([left], [right]), direction([right], [left])];
    }
    case "apply":
      return [direction(literal.args, [literal.result])];
    case "construct": {
      const apart = direction([literal.value], literal.fields);
      if (literal.fields.some(({ kind }) => kind === "wildcard")) return [apart];
      return [apart, direction(literal.fields, [literal.value])];
    }
    case "aggregate":
      return [direction(literal.outer, [literal.result, ...literal.witnesses.map(({ outside }) => outside)])];
  }
}

/** The variables that `literal` shares with its body, so not those local to an aggregate. */
export function variablesOf(literal: Literal): Variable[] {
  return [...new Set(directionsOf(literal).flatMap(({ inputs, outputs }) => [...inputs, ...outputs]))];
}

export function isPositiveAtom(literal: Literal): boolean {
  return literal.kind === "atom" && !literal.negated;
}

export interface Stages {
  readonly bound: ReadonlySet<Variable>;
  /** For each literal, the variables of which it is a definer. */
  readonly defines: ReadonlyMap<Literal, ReadonlySet<Variable>>;
}

export function stagesOf(body: readonly Literal[], given: readonly Variable[]): Stages {
  const bound = new Set(given);
  const defines = new Map(body.map((literal) => [literal, new Set<Variable>()]));
  const defineStage = (literals: readonly Literal[]): boolean => {
    const stage = literals.flatMap((literal) =>
      directionsOf(literal)
        .filter(({ inputs }) => inputs.every((input) => bound.has(input)))
        .flatMap(({ outputs }) => outputs.filter((output) => !bound.has(output)))
        .map((variable) => ({ literal, variable })),
    );
    for (const { literal, variable } of stage) {
      defines.get(literal)?.add(variable);
      bound.add(variable);
    }
    return stage.length > 0;
  };
  defineStage(body.filter(isPositiveAtom));
  while (defineStage(body));
  return { bound, defines };
}

/** Whether `body` gives a value to every variable in it, and to `needed`. */
export function bindsAll(
  body: readonly Literal[],
  given: readonly Variable[],
  needed: readonly Variable[] = [],
): boolean {
  const { bound } = stagesOf(body, given);
  return [...needed, ...body.flatMap(variablesOf)].every((variable) => bound.has(variable));
}
