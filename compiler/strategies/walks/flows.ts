// Turns a forward walk into a flow, in which every rule reads one message. What a message has is kept apart
// from what it passes on, so a condition on the source of an edge works as one on its destination does.
import { type Link, linksIn } from "../../analysis/ancestry.ts";
import { isBoundedColumn } from "../../analysis/bounded.ts";
import {
  atomOf,
  type Clause,
  type Flow,
  type Goal,
  isFallible,
  isPositive,
  Level,
  type Predicate,
  predicatesIn,
  sameTerm,
  type Variable,
  variablesIn,
  without,
} from "../../analysis/clause.ts";
import { anchorIn, settledBy } from "../../analysis/locality.ts";
import { signatureOf } from "../../analysis/signature.ts";
import type { Helpers } from "../../rewrite/helpers.ts";
import { rebuilt, rulesOf, stateOf, type Walk } from "./automaton.ts";

/** What a rule asks at the earlier end of a link, and before it. */
export interface FarSide {
  readonly goals: readonly Goal[];
  readonly rest: readonly Goal[];
  /** The values that must cross the link. */
  readonly handed: readonly Variable[];
}

export function farSideOf(
  { earlier, later, goals: own, rest: residue }: Link,
  { head, goals }: Clause,
): FarSide {
  const others = [...without(goals, own), ...residue];
  const candidates = others.filter(({ args }) => !args.includes(later));
  const side = settledBy(candidates, [earlier], {
    level: Level.metadata,
    links: linksIn(candidates, [...head, ...variablesIn(without(others, candidates))]),
  });
  const rest = without(others, side);
  const known = new Set([earlier, ...variablesIn(side)]);
  const handed = [...new Set([...head, ...variablesIn(rest)])].filter((term): term is Variable =>
    known.has(term as Variable),
  );
  return { goals: side, rest, handed };
}

interface Origin {
  readonly walk: Walk;
  readonly state: Predicate;
}

export class Flows {
  readonly #helpers: Helpers;
  readonly #bySignature = new Map<string, Walk>();
  readonly #origins = new Map<Predicate, Origin>();
  readonly #identities = new Map<unknown, number>();

  constructor(helpers: Helpers) {
    this.#helpers = helpers;
  }

  /** The states of a flow that stand for those of the walk. Equal walks share one. */
  statesFor(walk: Walk): Walk {
    const signature = walk.map((state) => this.#signatureOf(state, walk)).join();
    const states = this.#bySignature.get(signature) ?? this.#build(walk);
    this.#bySignature.set(signature, states);
    for (const [place, state] of states.entries())
      this.#origins.set(state, { walk, state: walk[place] as Predicate });
    return states;
  }

  /** The walk that a flow's state was made from, and its own state there. */
  originOf(state: Predicate): Origin | undefined {
    return this.#origins.get(state);
  }

  #signatureOf({ columns, clauses }: Predicate, walk: Walk): string {
    const anonymous = (predicate: Predicate): unknown =>
      walk.includes(predicate) ? walk.indexOf(predicate) : predicate;
    return JSON.stringify([
      columns.map(({ uncertain }) => uncertain),
      clauses.map((clause) => signatureOf(clause, this.#identities, anonymous)),
    ]);
  }

  #build(walk: Walk): Walk {
    const reached = reachedIn(walk);
    const own = rebuilt(
      walk,
      ({ columns }) => columns,
      ({ clause, origin }) => (!origin || reached.has(origin.predicate) ? [clause] : []),
    );
    const states = [...own];
    const receivers: Map<Predicate, { from: Predicate; lastOnly: boolean }> = new Map();
    const receiverOf = (from: Predicate, lastOnly: boolean): Predicate => {
      const [known] =
        [...receivers].find(([, each]) => each.from === from && each.lastOnly === lastOnly) ?? [];
      if (known) return known;
      const receiver = stateOf(`${from.name}_received`, from.columns);
      receivers.set(receiver, { from, lastOnly });
      states.push(receiver);
      return receiver;
    };
    const localised = (name: string, clause: Clause): Clause => {
      const link = linksIn(clause.goals, clause.head).find(({ later }) => later === clause.head[0]);
      if (!link) return clause;
      const { goals, rest, handed } = farSideOf(link, clause);
      const head = [link.earlier, ...handed];
      const [only] = goals.filter(isPositive);
      const isAlias =
        link.kind !== "ancestor" &&
        goals.length === 1 &&
        only &&
        states.includes(only.predicate) &&
        new Set(head).size === head.length &&
        only.args.length === head.length &&
        only.args.every((slot, place) => sameTerm(slot, head[place]));
      const passed = isAlias ? only.predicate : stateOf(`${name}_passed`, head);
      const receiver = receiverOf(passed, link.kind === "last");
      if (!isAlias) {
        const onward = head.map((variable) => ({ ...variable }));
        const relay =
          link.kind === "ancestor" ? [{ ...clause, head: onward, goals: [atomOf(receiver, onward)] }] : [];
        passed.clauses = [{ ...clause, head, goals }, ...relay];
        states.push(passed);
      }
      return localised(name, { ...clause, goals: [atomOf(receiver, [link.later, ...handed]), ...rest] });
    };
    // The loop also visits the states that it adds.
    for (const state of states)
      state.clauses = state.clauses.map((clause) => this.#helpers.callable(localised(state.name, clause)));
    settle({ states, receivers });
    return own;
  }
}

/** The states that some start leads to. */
function reachedIn(walk: Walk): Set<Predicate> {
  const rules = rulesOf(walk);
  const reached = new Set(rules.filter(({ origin }) => !origin).map(({ state }) => state));
  for (const from of reached)
    for (const { state, origin } of rules) if (origin?.predicate === from) reached.add(state);
  return reached;
}

function settle(flow: Flow): void {
  const goals = flow.states.flatMap(({ clauses }) => clauses.flatMap((clause) => clause.goals));
  const levels = goals.map(
    (goal) => anchorIn(goal)?.level ?? predicatesIn([goal])[0]?.level ?? Level.constant,
  );
  // Links that stay in a rule lead back from its message, and so never change.
  const level = Math.max(Level.constant, ...levels.filter((each) => each < Level.check));
  const fallible =
    goals.some(isFallible) || flow.states.some(({ columns }) => columns.some(({ uncertain }) => uncertain));
  for (const state of flow.states) Object.assign(state, { strategy: { kind: "flow", flow }, fallible });
  for (const state of flow.states) {
    const many = [...state.columns.keys()].filter((column) => column > 0 && !isBoundedColumn(state, column));
    state.anchor = { column: 0, level, many };
  }
}
