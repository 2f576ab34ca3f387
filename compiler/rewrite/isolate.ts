// Turns a core rule into a clause, isolating what may be unknown so that no later pass can change a verdict.

import {
  type Clause,
  canFail,
  type Goal,
  isUncertain,
  type Predicate,
  type Slot,
  type Term,
  variableLike,
} from "../analysis/clause.ts";
import type * as core from "../core/program.ts";
import { type Reading, stage } from "./definers.ts";

export interface Resolver {
  relation(relation: core.Relation): Predicate;
  aggregate(aggregate: core.Aggregate, source: core.SourceRule): Predicate;
}

export interface Body {
  readonly head: readonly core.Term[];
  readonly body: readonly core.Literal[];
  readonly source: core.SourceRule;
  /** Bound, and known, before the body runs. */
  readonly outer?: readonly core.Variable[];
}

export function isolate({ head, body, source, outer = [] }: Body, resolver: Resolver): Clause {
  const { readings, definers } = stage(body, outer);
  const variables = new Map<core.Pattern, Term>();
  const slotOf = (term: core.Pattern): Slot => (term.kind === "constant" ? term : variables.get(term));

  const mayBeUnknown = ({ literal, inputs }: Reading, place: number): boolean => {
    if (literal.kind === "atom")
      return resolver.relation(literal.relation).columns[place]?.uncertain === true;
    if (inputs.map(slotOf).some(isUncertain)) return true;
    if (literal.kind === "apply") return canFail(literal.callee);
    if (literal.kind !== "aggregate") return false;
    const adds = literal.aggregator === "sum" || literal.aggregator === "mean";
    return adds || resolver.aggregate(literal, source).fallible;
  };
  for (const [variable, own] of definers) {
    const unsure = (reading: Reading): boolean =>
      reading.outputs.every((output, place) => output !== variable || mayBeUnknown(reading, place));
    variables.set(variable, variableLike(variable, own.length > 0 && own.every(unsure)));
  }

  const goals: Goal[] = [];
  /** For each uncertain variable, what its definers bind in its stead. */
  const candidates = new Map<Term, Term[]>();
  const link = (reading: Reading, output: core.Term, value: Term): void => {
    const term = slotOf(output) as Term;
    const defines = output.kind === "variable" && definers.get(output)?.includes(reading);
    const rivals = defines && isUncertain(term) ? (candidates.get(term) ?? []) : undefined;
    for (const other of rivals ?? [term]) goals.push({ kind: "agree", args: [value, other] });
    if (rivals) candidates.set(term, [...rivals, value]);
  };
  for (const reading of readings) {
    const { literal } = reading;
    const inputs = reading.inputs.map(slotOf);
    if (literal.kind === "compare" && reading.outputs.length > 0) {
      link(reading, reading.outputs[0] as core.Term, inputs[0] as Term);
      continue;
    }
    const start = goals.length;
    const outputs = reading.outputs.map((output, place) => {
      const uncertain = mayBeUnknown(reading, place);
      if (output.kind === "wildcard" || !(uncertain || isUncertain(slotOf(output)))) return slotOf(output);
      const value = variableLike(
        { name: "name" in output ? output.name : "value", type: output.type },
        uncertain,
      );
      link(reading, output, value);
      return value;
    });
    goals.splice(start, 0, goalOf(reading, inputs, outputs, source, resolver));
  }
  for (const [variable, values] of candidates) goals.push({ kind: "meet", args: [variable, ...values] });
  return { head: head.map((term) => slotOf(term) as Term), goals, sources: [source] };
}

function goalOf(
  reading: Reading,
  inputs: Slot[],
  outputs: Slot[],
  source: core.SourceRule,
  resolver: Resolver,
): Goal {
  const { literal } = reading;
  const args = [...inputs, ...outputs];
  switch (literal.kind) {
    case "atom":
      return { kind: "atom", predicate: resolver.relation(literal.relation), args, negated: literal.negated };
    case "compare":
      return literal.operator === "="
        ? { kind: "agree", args }
        : { kind: "compare", operator: literal.operator, args };
    case "apply":
      return { kind: "apply", callee: literal.callee, args: [...outputs, ...inputs] };
    case "aggregate": {
      const predicate = resolver.aggregate(literal, source);
      return { kind: "fold", aggregator: literal.aggregator, predicate, outer: inputs.length, args };
    }
    case "construct": {
      const builds = reading.inputs === literal.fields;
      const direction = !args.some(isUncertain) ? "either" : builds ? "build" : "match";
      const { type, branch } = literal;
      return { kind: "construct", type, branch, direction, args: builds ? [...outputs, ...inputs] : args };
    }
  }
}
