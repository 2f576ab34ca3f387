// Turns a core rule into a clause, isolating what may be unknown so that no later pass can change a verdict.

import {
  atomOf,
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
import { type Disjunction, type Reading, type Staging, stage } from "./definers.ts";

export interface Resolver {
  relation(relation: core.Relation): Predicate;
  aggregate(aggregate: core.Aggregate, source: core.SourceRule): Predicate;
  /** `unknown` says of each input whether it may be. */
  choice(disjunction: Disjunction, unknown: readonly boolean[], source: core.SourceRule): Predicate;
}

export interface Body {
  readonly head: readonly core.Term[];
  readonly body: readonly core.Literal[];
  readonly source: core.SourceRule;
  /** Bound, and known, before the body runs. */
  readonly outer?: readonly core.Variable[];
}

/** Which of a body's variables may be unknown. */
export interface Uncertainty {
  slotOf(term: core.Pattern): Slot;
  /** Whether the reading's output in that place may be. */
  mayBeUnknown(reading: Reading, place: number): boolean;
}

/** `unknown` are those of the variables given from outside that may be unknown. */
export function uncertaintyIn(
  { definers }: Staging,
  source: core.SourceRule,
  resolver: Resolver,
  unknown: readonly core.Term[] = [],
): Uncertainty {
  const variables = new Map<core.Pattern, Term>();
  const slotOf = (term: core.Pattern): Slot => (term.kind === "constant" ? term : variables.get(term));
  const mayBeUnknown = ({ literal, inputs }: Reading, place: number): boolean => {
    if (literal.kind === "atom")
      return resolver.relation(literal.relation).columns[place]?.uncertain === true;
    if (literal.kind === "disjunction") {
      const { columns } = resolver.choice(literal, inputs.map(slotOf).map(isUncertain), source);
      return columns[inputs.length + place]?.uncertain === true;
    }
    if (inputs.map(slotOf).some(isUncertain)) return true;
    if (literal.kind === "apply") return canFail(literal.callee);
    if (literal.kind !== "aggregate") return false;
    const adds = literal.aggregator === "sum" || literal.aggregator === "mean";
    return adds || resolver.aggregate(literal, source).fallible;
  };
  for (const [variable, own] of definers) {
    const unsure = (reading: Reading): boolean =>
      reading.outputs.every((output, place) => output !== variable || mayBeUnknown(reading, place));
    const uncertain = own.length > 0 ? own.every(unsure) : unknown.includes(variable);
    variables.set(variable, variableLike(variable, uncertain));
  }
  return { slotOf, mayBeUnknown };
}

export function isolate({ head, body, source, outer = [] }: Body, resolver: Resolver): Clause {
  return isolateStaged(stage(head, body, outer), source, resolver);
}

export function isolateStaged(
  staging: Staging,
  source: core.SourceRule,
  resolver: Resolver,
  unknown: readonly core.Term[] = [],
): Clause {
  const { head, readings, definers } = staging;
  const { slotOf, mayBeUnknown } = uncertaintyIn(staging, source, resolver, unknown);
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
        { name: "name" in output ? output.name : resultName(literal), type: output.type },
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

const participles: ReadonlyMap<string, string> = new Map([
  ["match", "matched"],
  ["contains", "contained"],
]);

/** A word for a value that the rule only compares with a constant. */
function resultName(literal: Reading["literal"]): string {
  if (literal.kind === "aggregate") return literal.aggregator;
  if (literal.kind !== "apply" || literal.callee.kind === "field") return "value";
  const { name } = literal.callee.kind === "custom" ? literal.callee.functor : literal.callee.operation;
  return participles.get(name) ?? (name.includes("_") ? name : "value");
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
    case "disjunction":
      return atomOf(resolver.choice(literal, inputs.map(isUncertain), source), args);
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
      const builds = reading.way > 0;
      const direction = !args.some(isUncertain) ? "either" : builds ? "build" : "match";
      const { type, branch } = literal;
      return { kind: "construct", type, branch, direction, args: builds ? [...outputs, ...inputs] : args };
    }
  }
}
