// Undoes the multiplying out of a rule's alternatives: bodies that differ in one group become one body, with a
// disjunction for that group. Each variable keeps its definers, so what is unknown stays the same.
import type { Span } from "../../grammar/tree.ts";
import { isUncertain } from "../analysis/clause.ts";
import { groupBy } from "../core/group-by.ts";
import type { Pattern, SourceRule, Term, Variable } from "../core/program.ts";
import { type Disjunction, type Reading, type Staging, stage } from "./definers.ts";
import { type Body, type Resolver, type Uncertainty, uncertaintyIn } from "./isolate.ts";

/** With fewer literals than this beside the group, repeating them is shorter than a call. */
const WORTH_A_CALL = 2;

/** A body, split at a group. */
interface Split {
  readonly staging: Staging;
  readonly own: readonly Reading[];
  readonly rest: readonly Reading[];
  /** The same for bodies whose heads and rests differ only in `variables`, which then correspond in order. */
  readonly shape: string;
  readonly variables: readonly Variable[];
}

/** How a variable of the rest gets its value. */
interface Role {
  /** The rest gives it to the group, the group gives it to the rest, or the group refines what the rest gives. */
  readonly kind: "apart" | "input" | "output" | "refined";
  /** The places in the rest of the readings that define it in some alternative. */
  readonly definers: readonly number[];
}

export function factor(bodies: readonly Body[], source: SourceRule, resolver: Resolver): Staging[] {
  let stagings = bodies.map(({ head, body }) => withConstantsGiven(stage(head, body, [])));
  // Later conditions mostly read what earlier ones bind, so going backwards leaves the rests alike.
  const groups = groupsIn(stagings).reverse();
  for (const group of groups) {
    const splits = stagings.map((staging) => splitAt(staging, group));
    stagings = [...groupBy(splits, ({ shape }) => shape).values()].flatMap((alike) => {
      const pays = alike.length > 1 && (groups.length > 1 || alike.some(hasLongRest));
      const one = pays && joined(alike, group, (body) => uncertaintyIn(body, source, resolver));
      return one || alike.map(({ staging }) => staging);
    });
  }
  return stagings;
}

/** `x = 1` defines `x` beside some alternatives, and tests it beside others. This makes it read alike in all. */
function withConstantsGiven(staging: Staging): Staging {
  const readings = staging.readings.map((reading): Reading => {
    const { literal, way } = reading;
    if (literal.kind !== "compare" || literal.operator !== "=" || way > 0) return reading;
    const { left, right } = literal;
    const givesLeft = left.kind === "variable" && right.kind === "constant";
    return givesLeft ? { literal, way: 2, inputs: [right], outputs: [left] } : reading;
  });
  return { ...staging, readings };
}

function hasLongRest({ rest }: Split): boolean {
  return rest.filter(({ literal }) => literal.kind !== "compare").length >= WORTH_A_CALL;
}

/** The stretches of the rule's text in which its bodies vary independently of the others. */
function groupsIn(stagings: readonly Staging[]): Span[] {
  const starts = stagings.map(({ readings }) => new Set(readings.map(({ literal }) => literal.span.start)));
  const spans = new Map(
    stagings.flatMap(({ readings }) => readings.map(({ literal: { span } }) => [span.start, span] as const)),
  );
  const varying = [...spans.values()]
    .filter(({ start }) => !starts.every((own) => own.has(start)))
    .sort((first, second) => first.start - second.start);
  const ways = (among: readonly Span[]): number =>
    new Set(starts.map((own) => among.map(({ start }) => Number(own.has(start))).join(""))).size;
  const all = ways(varying);
  const groups: Span[] = [];
  for (const [place, span] of varying.entries()) {
    const startsGroup = place === 0 || ways(varying.slice(0, place)) * ways(varying.slice(place)) === all;
    groups.push(startsGroup ? span : { ...(groups.pop() as Span), end: span.end });
  }
  return groups;
}

function splitAt(staging: Staging, { start, end }: Span): Split {
  const isOwn = ({ literal: { span } }: Reading): boolean => start <= span.start && span.start < end;
  const rest = staging.readings.filter((reading) => !isOwn(reading));
  return { staging, own: staging.readings.filter(isOwn), rest, ...shapeOf(staging.head, rest) };
}

function shapeOf(
  head: readonly Term[],
  readings: readonly Reading[],
  definers?: Staging["definers"],
): Pick<Split, "shape" | "variables"> {
  const numbers = new Map<Variable, number>();
  const spelt = (term: Pattern): unknown => {
    if (term.kind === "wildcard") return null;
    const type = typeof term.type === "string" ? term.type : term.type.name;
    if (term.kind === "constant") return { type, value: term.value };
    numbers.set(term, numbers.get(term) ?? numbers.size);
    return [type, numbers.get(term)];
  };
  const parts = readings.map((reading) => [
    detailsOf(reading.literal),
    reading.way,
    reading.inputs.map(spelt),
    reading.outputs.map(spelt),
    reading.outputs.map((term) => term.kind === "variable" && definers?.get(term)?.includes(reading)),
  ]);
  return { shape: JSON.stringify([parts, head.map(spelt)]), variables: [...numbers.keys()] };
}

function detailsOf(literal: Reading["literal"]): unknown[] {
  const place = [literal.kind, literal.span.start];
  switch (literal.kind) {
    case "disjunction":
      return [...place, literal.shape];
    case "atom":
      return [...place, literal.relation.name, literal.negated];
    case "compare":
      return [...place, literal.operator];
    case "construct":
      return [...place, literal.branch];
    case "aggregate": {
      const { outer, target, witnesses, over, body } = literal;
      const read = [...outer, ...(target ? [target] : []), ...witnesses.map(({ inside }) => inside), ...over];
      const { readings, definers } = stage(read, body, outer);
      return [...place, literal.aggregator, shapeOf(read, readings, definers).shape];
    }
    case "apply": {
      const { callee } = literal;
      if (callee.kind === "field") return [...place, callee.index];
      return [...place, callee.kind === "custom" ? callee.functor.name : callee.operation.exportName];
    }
  }
}

function mentions({ inputs, outputs }: Reading, variable: Variable): boolean {
  return inputs.includes(variable) || outputs.includes(variable);
}

/** Of the rest's variable with that number. `undefined` if its value cannot be passed to or from a call. */
function roleOf(
  number: number,
  splits: readonly Split[],
  unknowns: readonly Uncertainty[],
): Role | undefined {
  const cases = splits.map(({ staging, own, rest, variables }, place) => {
    const variable = variables[number] as Variable;
    const all = staging.definers.get(variable) ?? [];
    const { slotOf, mayBeUnknown } = unknowns[place] as Uncertainty;
    const outputsAt = (at: number): number[] =>
      (rest[at] as Reading).outputs.flatMap((output, column) => (output === variable ? [column] : []));
    return {
      inRest: all.map((reading) => rest.indexOf(reading)).filter((at) => at >= 0),
      isMentioned: own.some((reading) => mentions(reading, variable)),
      isDefinedByGroup: all.some((reading) => own.includes(reading)),
      outputsAt,
      isKnownFrom: (at: number): boolean =>
        !isUncertain(slotOf(variable)) &&
        outputsAt(at).some((column) => !mayBeUnknown(rest[at] as Reading, column)),
    };
  });
  const definers = [...new Set(cases.flatMap(({ inRest }) => inRest))];
  if (definers.length === 0) return { kind: "output", definers };
  const passed: Role = { kind: cases.some(({ isMentioned }) => isMentioned) ? "input" : "apart", definers };
  // A value that is always known is the same whichever literal gives it.
  const sure = definers.find((at) => cases.every(({ isKnownFrom }) => isKnownFrom(at)));
  if (sure !== undefined) return { ...passed, definers: [sure] };
  const alwaysDefine = cases.every(({ inRest }) => inRest.length === definers.length);
  if (alwaysDefine && !cases.some(({ isDefinedByGroup }) => isDefinedByGroup)) return passed;
  // Where they only test an unknown value, two of them need not agree with each other.
  const isSingle = definers.flatMap((at) => cases[0]?.outputsAt(at) ?? []).length === 1;
  return alwaysDefine || isSingle ? { kind: "refined", definers } : undefined;
}

function joined(
  splits: readonly Split[],
  span: Span,
  uncertaintyOf: (staging: Staging) => Uncertainty,
): Staging | undefined {
  const [{ staging, rest, variables }] = splits as [Split];
  const unknowns = splits.map((split) => uncertaintyOf(split.staging));
  const roles = variables.map((_, number) => roleOf(number, splits, unknowns));
  if (!roles.every((role) => role !== undefined)) return undefined;

  // What the rest gives a refined variable gets a variable of its own.
  const given = variables.map((variable, number) =>
    roles[number]?.kind === "refined" ? { ...variable } : variable,
  );
  const readings = rest.map((reading, at): Reading => {
    const outputs = reading.outputs.map((term) => {
      const number = variables.indexOf(term as Variable);
      return roles[number]?.definers.includes(at) ? (given[number] as Variable) : term;
    });
    return { ...reading, outputs };
  });
  const numbersOf = (...kinds: Role["kind"][]): number[] =>
    roles.flatMap(({ kind }, number) => (kinds.includes(kind) ? [number] : []));
  const isRead = (variable: Variable): boolean =>
    staging.head.includes(variable) || readings.some((reading) => mentions(reading, variable));
  const inputs = numbersOf("input", "refined");
  const outputs = numbersOf("output", "refined").filter((number) => isRead(variables[number] as Variable));

  const alternatives = splits.map((split) => alternativeOf(split, roles, inputs, outputs, span));
  const shape = alternatives.map((each) => shapeOf(each.head, each.readings, each.definers).shape).join();
  const literal: Disjunction = { kind: "disjunction", alternatives, shape, span };
  const call: Reading = {
    literal,
    way: 0,
    inputs: inputs.map((number) => given[number] as Variable),
    outputs: outputs.map((number) => variables[number] as Variable),
  };
  const definers = inOrder([
    ...numbersOf("apart", "input", "refined").map((number): Definition => {
      const own = (roles[number] as Role).definers.map((at) => readings[at] as Reading);
      return [given[number] as Variable, own];
    }),
    ...outputs.map((number): Definition => [variables[number] as Variable, [call]]),
  ]);
  const before = readings.findLastIndex((reading) => reading.literal.span.start < span.start);
  return definers && { head: staging.head, readings: readings.toSpliced(before + 1, 0, call), definers };
}

function alternativeOf(
  { staging, own, rest, variables }: Split,
  roles: readonly Role[],
  inputs: readonly number[],
  outputs: readonly number[],
  span: Span,
): Staging {
  const links = new Map<Variable, Reading>();
  const parameters = inputs.map((number) => {
    const variable = variables[number] as Variable;
    if (roles[number]?.kind === "input") return variable;
    const given = { ...variable };
    const literal = { kind: "compare", operator: "=", left: given, right: variable, span } as const;
    const defines = staging.definers.get(variable)?.some((reading) => rest.includes(reading));
    links.set(
      variable,
      defines
        ? { literal, way: 1, inputs: [given], outputs: [variable] }
        : { literal, way: 0, inputs: [given, variable], outputs: [] },
    );
    return given;
  });
  const definers = new Map<Variable, readonly Reading[]>(parameters.map((variable) => [variable, []]));
  for (const [variable, all] of staging.definers) {
    const link = links.get(variable);
    const inside = [...(link?.way ? [link] : []), ...all.filter((reading) => own.includes(reading))];
    if (!definers.has(variable) && inside.length > 0) definers.set(variable, inside);
  }
  const head = [...parameters, ...outputs.map((number) => variables[number] as Variable)];
  return { head, readings: [...links.values(), ...own], definers };
}

type Definition = readonly [Variable, readonly Reading[]];

/** Each variable after those that it is computed from. `undefined` if the group and the rest wait for each other. */
function inOrder(definitions: readonly Definition[]): Staging["definers"] | undefined {
  const ordered = new Map<Variable, readonly Reading[]>();
  const isNext = ([variable, readings]: Definition): boolean =>
    !ordered.has(variable) &&
    readings.every(({ inputs }) => inputs.every((term) => term.kind !== "variable" || ordered.has(term)));
  for (let next = definitions.find(isNext); next; next = definitions.find(isNext)) ordered.set(...next);
  return ordered.size === definitions.length ? ordered : undefined;
}
