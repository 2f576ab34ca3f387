// How the cost of a planned rule grows with the session: which counts it multiplies.
import { Level, type Stratum, suppliedName } from "../rewrite/clause.ts";
import { byKeys, conditionsOf } from "./phrases.ts";
import type { ClausePlan, Parts, Procedure, Read, Step } from "./plan.ts";

/** A count that may grow with the session. */
export interface Factor {
  readonly count: string;
  /** Set if it walks the session: why nothing better was found. */
  readonly scan?: string;
}

/** A sum of products. No product at all is a constant. */
export type Growth = readonly (readonly Factor[])[];

interface Measure {
  readonly work: Growth;
  readonly rows: readonly Factor[];
}

const constant: Measure = { work: [], rows: [] };
/** More would not help a reader, and long chains of helpers would make them explode. */
const MOST_TERMS = 4;

const ancestors: Factor = {
  count: "the ancestors",
  scan: "it lists every ancestor, since no condition on the message alone narrows them",
};
const descendants: Factor = {
  count: "the later messages",
  scan: "it lists every descendant, since no condition on the message alone narrows them",
};
const messages: Factor = {
  count: "all messages",
  scan: "it lists every message, since nothing before it says which one",
};
const neighbours: Factor = {
  count: "the edges at a message",
  scan: "it follows `Edge` one step at a time, and a model call has an edge from its whole history",
};

export class GrowthFinder {
  private readonly parts: Parts;
  private readonly known = new Map<Procedure | Stratum, Measure>();

  constructor(parts: Parts) {
    this.parts = parts;
  }

  of(clause: ClausePlan): Growth {
    return this.ofClause(clause).work;
  }

  private ofClause({ steps, result }: ClausePlan): Measure {
    const work: (readonly Factor[])[] = [];
    let rows: readonly Factor[] = [];
    for (const step of steps) {
      const own = this.ofStep(step);
      // What takes no argument is worked out once a check, however often it is asked.
      const repeats = takesArguments(step) ? rows : [];
      work.push(...own.work.map((product) => [...repeats, ...product]));
      rows = [...rows, ...own.rows].slice(0, MOST_TERMS);
      work.push(rows);
    }
    return { work: simplified(work), rows: result.length > 0 ? rows : [] };
  }

  private ofStep(step: Step): Measure {
    if (step.kind === "fold") return { work: this.ofProcedure(step.procedure).work, rows: [] };
    if (step.kind !== "read") return constant;
    const { access, atom } = step;
    const { strategy, name, level } = atom.predicate;
    if (access.kind === "call") return this.ofProcedure(access.procedure);
    if (access.kind === "supplied") return { work: [], rows: suppliedFactors(step, access.lastInput) };
    if (access.kind === "message") {
      const column = strategy.kind === "flow" ? strategy.column : 0;
      return { work: [], rows: step.given.includes(column) ? [] : [messages] };
    }
    if (access.kind !== "index") return constant;
    const lists = atom.args.some(Boolean);
    if (strategy.kind === "table" && level === Level.check) {
      const { work } = this.ofStratum(strategy.stratum);
      return { work, rows: lists ? [{ count: `the rows of \`${name}\`` }] : [] };
    }
    if (strategy.kind !== "view" || !lists) return constant;
    const count = `the messages that match ${conditionsOf(atom.predicate)}${byKeys(atom.predicate, access.keys)}`;
    return { work: [], rows: [{ count }] };
  }

  private ofProcedure(procedure: Procedure): Measure {
    const measure = this.known.get(procedure) ?? this.ofAll(procedure.clauses);
    this.known.set(procedure, measure);
    return measure;
  }

  private ofStratum(stratum: Stratum): Measure {
    const found = this.known.get(stratum);
    if (found) return found;
    // Its rules read it too.
    this.known.set(stratum, constant);
    const { base = [], step = [] } = this.parts.strata.get(stratum) ?? {};
    const { work } = this.ofAll([...base, ...step].map(({ plan }) => plan));
    const name = stratum.predicates[0]?.name;
    const whole: Factor = {
      count: `the rows of \`${name}\``,
      scan: `\`${name}\` is worked out whole at each check: its recursion is neither a plain closure of \`Edge\` nor a flow along it`,
    };
    const measure = { work: simplified(stratum.recursive ? [[whole], ...work] : work), rows: [] };
    this.known.set(stratum, measure);
    return measure;
  }

  private ofAll(clauses: readonly ClausePlan[]): Measure {
    const measures = clauses.map((clause) => this.ofClause(clause));
    const [rows = []] = simplified(measures.map((measure) => measure.rows));
    return { work: simplified(measures.flatMap(({ work }) => work)), rows };
  }
}

function takesArguments(step: Step): boolean {
  if (step.kind === "fold") return step.outer > 0;
  return step.kind === "read" && step.access.kind === "call" && step.access.keys.length > 0;
}

function suppliedFactors({ atom, given }: Read, lastInput: boolean): Factor[] {
  const name = suppliedName(atom.predicate);
  const [first, second] = [0, 1].map((column) => given.includes(column));
  const [wantsFirst, wantsSecond] = [0, 1].map((column) => atom.args[column] && !given.includes(column));
  const start = first || second ? [] : [messages];
  if (name === "CurrentAncestor") return wantsFirst ? [ancestors] : [];
  if (name === "DependsOn") {
    if (wantsSecond && (first || wantsFirst)) return [...start, ancestors];
    return second && wantsFirst ? [descendants] : start;
  }
  if (!name?.startsWith("Edge")) return [];
  const follows = (first && wantsSecond) || (wantsFirst && (second || wantsSecond) && !lastInput);
  return follows ? [...start, neighbours] : start;
}

/** The largest products first, without those that another contains. */
export function simplified(products: Growth): Growth {
  const scans = (product: readonly Factor[]): number => product.filter(({ scan }) => scan).length;
  const sorted = products
    .map((product) => product.slice(0, MOST_TERMS))
    .sort((a, b) => scans(b) - scans(a) || b.length - a.length);
  const kept: (readonly Factor[])[] = [];
  for (const product of sorted) {
    const isContained = kept.some((other) =>
      product.every((factor) => other.some(({ count }) => count === factor.count)),
    );
    if (product.length > 0 && !isContained) kept.push(product);
  }
  return kept.slice(0, MOST_TERMS);
}
