// Walks: recursion along edges, run forward once for each message and read by its callers in one look-up.
import { scopeGoalsOn } from "../../analysis/ancestry.ts";
import {
  type AtomGoal,
  atomOf,
  type Clause,
  type Goal,
  isPositive,
  isVariable,
  type Predicate,
  predicatesIn,
  suppliedName,
  variableLike,
  without,
} from "../../analysis/clause.ts";
import { isMessage, subjectOf } from "../../analysis/locality.ts";
import { withPlainAncestry } from "../../rewrite/ancestry.ts";
import type { Helpers } from "../../rewrite/helpers.ts";
import { expansion } from "../../rewrite/inline.ts";
import { negationByCall } from "../../rewrite/negation.ts";
import { simplify } from "../../rewrite/simplify.ts";
import { rulesOf } from "./automaton.ts";
import { turned } from "./backward.ts";
import { Flows } from "./flows.ts";
import { fitted, type Reading, unboundedPassengersOf } from "./forward.ts";
import { withHops } from "./hops.ts";
import { type Recognised, recognise, toFront } from "./recognise.ts";

/** Each walk that a rule reads may multiply it. */
const MOST_CLAUSES = 32;

export class Walks {
  readonly #helpers: Helpers;
  readonly #flows: Flows;
  readonly #known = new Map<Predicate, Recognised & { readonly place: number }>();

  constructor(helpers: Helpers) {
    this.#helpers = helpers;
    this.#flows = new Flows(helpers);
  }

  /** Notes a walk for its callers. If it is one flow for all of them, gives the rules that read that. */
  recognise(predicates: readonly Predicate[]): Clause[][] | undefined {
    const found = recognise(predicates);
    if (!found) return undefined;
    for (const [place, predicate] of predicates.entries()) {
      predicate.isWalk = true;
      this.#known.set(predicate, { ...found, place });
    }
    const sources = [
      ...new Set(predicates.flatMap(({ clauses }) => clauses.flatMap((clause) => clause.sources))),
    ];
    const readers = predicates.map((predicate) => {
      const head = predicate.columns.map((column) => variableLike(column, column.uncertain));
      const atom = atomOf(predicate, head);
      return found.forward
        ? this.#read(atom, { head, goals: [atom], sources: sources as [never] })
        : undefined;
    });
    // Otherwise what a caller knows of the message may spare the flow some work, and the table stays for the rest.
    const isPlain = readers.every((clauses) => clauses?.length === 1 && clauses[0]?.goals.length === 1);
    return isPlain ? (readers as Clause[][]) : undefined;
  }

  rewrite(original: Clause): Clause[] {
    if (predicatesIn(original.goals).some(({ strategy }) => strategy.kind === "pending")) return [original];
    const goals = original.goals.map((goal) => this.#negatedByCall(goal, original));
    let clauses: Clause[] = [{ ...original, goals }];
    for (const _ of goals.filter((goal) => this.#isWalk(goal))) {
      const next = clauses.flatMap((clause) => this.#withOneRead(clause));
      if (next.length > MOST_CLAUSES) break;
      clauses = next;
    }
    return clauses.map((clause) => withHops(clause, this.#flows, this.#helpers));
  }

  #isWalk(goal: Goal): goal is AtomGoal {
    return isPositive(goal) && this.#known.has(goal.predicate);
  }

  #withOneRead(clause: Clause): Clause[] {
    for (const goal of clause.goals) {
      const read = this.#isWalk(goal) && this.#read(goal, clause);
      if (read) return read;
    }
    return [clause];
  }

  /** The rule of the negation gets what the caller knows of the two ends, which is what fits the walk. */
  #negatedByCall(goal: Goal, clause: Clause): Goal {
    const known = goal.kind === "atom" && goal.negated && this.#known.get(goal.predicate);
    if (!known || goal.kind !== "atom") return goal;
    const isPlain = goal.predicate.strategy.kind === "demand";
    if (isPlain && unboundedPassengersOf(known.walk).length === 0) return goal;
    const [message, ...others] = toFront(goal.args, known.positions[known.place] as number);
    const far = known.forward ? others : [message, ...others];
    const aboutFarEnd = clause.goals
      .filter(
        (other) =>
          isPositive(other) &&
          suppliedName(other.predicate) &&
          isVariable(subjectOf(other)) &&
          far.includes(subjectOf(other)),
      )
      .map((other) => ({
        ...other,
        args: other.args.map((slot) => (isVariable(slot) && slot !== subjectOf(other) ? undefined : slot)),
      }));
    const scopes = isPlain
      ? []
      : goal.args.filter(isVariable).flatMap((slot) => scopeGoalsOn(slot, clause.goals));
    return negationByCall(goal, clause, this.#helpers, [...aboutFarEnd, ...scopes]);
  }

  /** The clause, or its several cases, with a flow in place of the atom. */
  #read(goal: AtomGoal, clause: Clause): Clause[] | undefined {
    const { walk, forward, positions, place } = this.#known.get(goal.predicate) as Recognised & {
      place: number;
    };
    const state = walk[place] as Predicate;
    const [message = variableLike({ name: "id", type: "symbol" }), ...values] = toFront(
      goal.args,
      positions[place] as number,
    );
    const atom = atomOf(state, [message, ...values]);
    const caller = { ...clause, goals: without(clause.goals, [goal]) };
    const readings = (forward ? [{ walk, atom, caller }] : turned(walk, atom, caller))?.map((reading) =>
      fitted(reading, this.#helpers),
    );
    if (!readings?.every((each) => each !== undefined)) return undefined;
    // A start may give what is no message. No move takes that further, and no flow holds it.
    const strays = rulesOf(walk)
      .filter(
        (rule) => rule.state === state && !rule.origin && !isMessage(rule.clause.head[0], rule.clause.goals),
      )
      .map((rule) => expansion({ ...clause, goals: [...caller.goals, atom] }, atom, rule.clause));
    return [...readings.flat().map((reading) => this.#withFlow(reading)), ...strays].flatMap((each) =>
      each ? [withPlainAncestry(each, this.#helpers.primitive)] : [],
    );
  }

  #withFlow({ walk, atom, caller }: Reading): Clause | undefined {
    const predicate = this.#flows.statesFor(walk)[walk.indexOf(atom.predicate)] as Predicate;
    const folded = walk.flatMap(({ clauses }) => clauses.flatMap(({ sources }) => sources));
    const [source, ...others] = new Set([...caller.sources, ...folded]);
    return simplify({
      head: caller.head,
      goals: [...caller.goals, { ...atom, predicate }],
      sources: [source ?? caller.sources[0], ...others],
    });
  }
}
