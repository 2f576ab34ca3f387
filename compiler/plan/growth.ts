// How the cost of a planned rule grows with the session: which counts it multiplies.
import { placesOf } from "../analysis/ancestry.ts";
import { isBoundedColumn } from "../analysis/bounded.ts";
import { type Clause, Level, type Stratum, suppliedName, type Variable } from "../analysis/clause.ts";
import type { SourceRule } from "../core/program.ts";
import { byKeys, conditionsOf } from "./phrases.ts";
import type { ClausePlan, Factor, Key, Parts, Procedure, Read, Scan, Step } from "./plan.ts";

/** A factor, with the rules of the clause whose step it counts. */
export interface Cause extends Factor {
  readonly sources?: readonly SourceRule[];
}

/** A sum of products. No product at all is a constant. */
export type Growth = readonly (readonly Cause[])[];

interface Measure {
  readonly work: Growth;
  readonly rows: readonly Cause[];
}

const constant: Measure = { work: [], rows: [] };
/** More would not help a reader, and long chains of helpers would make them explode. */
const MOST_TERMS = 4;

const nameTheMessages =
  'say which messages count, as with `ToolResult(id, "TOOL", args)`, and match them to the request with `=`';
const ancestors: Factor = {
  count: "the ancestors",
  scan: { reason: "it lists every ancestor", advice: nameTheMessages },
};
const descendants: Factor = {
  count: "the later messages",
  scan: { reason: "it lists every descendant", advice: nameTheMessages },
};
const messages: Factor = {
  count: "all messages",
  scan: { reason: "it lists every message", advice: "tie the message to the check, as with `Current(id)`" },
};
const neighbours: Factor = {
  count: "the edges at a message",
  scan: {
    reason: "it lists the edges at a message, and a model call has one from its whole history",
    advice:
      "ask only whether some input matches, or use `CurrentDepends(id)` and match it to the request with `=`",
  },
};

/** Keys such as a tool's name leave a fixed share of the session, where an order's number leaves a few rows. */
export function narrows({ predicate }: Read["atom"], keys: readonly Key[]): boolean {
  return keys.some(({ column }) => !isBoundedColumn(predicate, column));
}

/** Then the look-up finds one message at most. */
export function isKeyedByPlace({ predicate }: Read["atom"], keys: readonly Key[]): boolean {
  const [{ head, goals }] = predicate.clauses as [Clause];
  return keys.some(({ column }) => placesOf(head[0], goals).includes(head[column] as Variable));
}

export function scanOf(count: string): Scan {
  return {
    reason: `it goes through ${count}`,
    advice:
      "match them to the request with `=` or `@mentions`, or ask only whether there is one, for the latest, or for a `count`, `sum`, `min` or `max`",
  };
}

export class GrowthFinder {
  private readonly parts: Parts;
  private readonly known = new Map<Procedure | Stratum, Measure>();

  constructor(parts: Parts) {
    this.parts = parts;
  }

  /** What one check costs, with the messages that are new since the last. */
  of(clause: ClausePlan): Growth {
    return this.ofClause(clause).work;
  }

  private ofClause({ steps, result, clause: { sources } }: ClausePlan): Measure {
    const work: (readonly Cause[])[] = [];
    let rows: readonly Cause[] = [];
    for (const step of steps) {
      const own = this.ofStep(step);
      const located = (causes: readonly Cause[]): Cause[] => causes.map((cause) => ({ sources, ...cause }));
      if (step.kind === "fold" && step.outer > 0 && /^m(in|ax)$/.test(step.aggregator))
        rows = rows.map(asRepeatedExtreme);
      // What takes no argument is worked out once a check, however often it is asked.
      const repeats = takesArguments(step) ? rows : [];
      work.push(...own.work.map((product) => [...repeats, ...located(product)]));
      if (step.kind === "read")
        work.push(...this.upkeepOf(step).flatMap((each) => this.ofProcedure(each).work));
      rows = [...rows, ...located(own.rows)].slice(0, MOST_TERMS);
      work.push(rows);
    }
    return { work: simplified(work), rows: result.length > 0 ? rows : [] };
  }

  private upkeepOf({ atom: { predicate }, access }: Read): Procedure[] {
    const rule = this.parts.views.get(predicate) ?? this.parts.tests.get(predicate);
    return [...(rule ? [rule] : []), ...(access.kind === "strategy" ? access.upkeep() : [])];
  }

  private ofStep(step: Step): Measure {
    if (step.kind === "fold") return { work: this.ofProcedure(step.procedure).work, rows: [] };
    if (step.kind !== "read") return constant;
    const { access, atom } = step;
    const { strategy, name, level } = atom.predicate;
    if (access.kind === "call") return this.ofProcedure(access.procedure);
    if (access.kind === "supplied") return { work: [], rows: suppliedFactors(step, access.lastInput) };
    if (access.kind === "strategy")
      return { work: access.calls.flatMap((call) => this.ofProcedure(call).work), rows: access.growth };
    if (access.kind !== "index") return constant;
    const lists = atom.args.some(Boolean);
    if (strategy.kind === "table" && level === Level.check) {
      const { work } = this.ofStratum(strategy.stratum);
      return { work, rows: lists && work.length > 0 ? [{ count: `the rows of \`${name}\`` }] : [] };
    }
    if (strategy.kind !== "view" || !lists || isKeyedByPlace(atom, access.keys)) return constant;
    const count = `the messages that match ${conditionsOf(atom.predicate)}${byKeys(atom.predicate, access.keys)}`;
    if (access.firstFrom) return { work: [], rows: [{ count: `${count}, until one passes`, isFew: true }] };
    return { work: [], rows: [narrows(atom, access.keys) ? { count } : { count, scan: scanOf(count) }] };
  }

  private ofProcedure(procedure: Procedure): Measure {
    const found = this.known.get(procedure);
    if (found) return found;
    // The rules of a flow read it too.
    this.known.set(procedure, constant);
    const measure = this.ofAll(procedure.clauses);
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
    const whole: Cause = {
      count: `the rows of \`${name}\``,
      scan: {
        reason: `\`${name}\` is worked out whole at each check`,
        advice:
          "let each step read the relation once, move one message along `Edge`, and test only the two ends of that edge, not the request",
      },
      sources: step[0]?.plan.clause.sources ?? [],
    };
    // A recursion over the request alone has nothing to do with the session.
    const isScan = stratum.recursive && work.flat().some(({ scan }) => scan);
    const measure = { work: isScan ? work.map((product) => [whole, ...product]) : work, rows: [] };
    this.known.set(stratum, measure);
    return measure;
  }

  private ofAll(clauses: readonly ClausePlan[]): Measure {
    const measures = clauses.map((clause) => this.ofClause(clause));
    const [rows = []] = simplified(measures.map((measure) => measure.rows));
    return { work: simplified(measures.flatMap(({ work }) => work)), rows };
  }
}

/** A rule that picks one of the rows under a key still lists them all, if its key comes from those rows. */
function asRepeatedExtreme(cause: Cause): Cause {
  const advice =
    "work out the `min` or `max` in a helper that takes its key from the request, and read the message from its witness";
  return cause.scan || cause.isFew
    ? cause
    : {
        ...cause,
        scan: { reason: `it takes the same \`min\` or \`max\` for each of ${cause.count}`, advice },
      };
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
  if (name === "CurrentAncestor" || name === "InContext") return wantsFirst ? [ancestors] : [];
  if (name === "KnownStart") return [{ count: "the shared starts in the window" }];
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
  const kept: (readonly Cause[])[] = [];
  for (const product of sorted) {
    const isContained = kept.some((other) =>
      product.every((factor) => other.some(({ count }) => count === factor.count)),
    );
    if (product.length > 0 && !isContained) kept.push(product);
  }
  return kept.slice(0, MOST_TERMS);
}
