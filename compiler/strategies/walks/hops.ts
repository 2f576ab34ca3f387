// A single step back is a walk too. Listing a message's inputs instead would take its whole history.
import { linksIn, scopeOf } from "../../analysis/ancestry.ts";
import { isBounded } from "../../analysis/bounded.ts";
import {
  atomOf,
  type Clause,
  type Goal,
  isPositive,
  isVariable,
  Level,
  type Predicate,
  sharedBy,
  type Variable,
  variableLike,
  variablesIn,
  without,
} from "../../analysis/clause.ts";
import { settledBy } from "../../analysis/locality.ts";
import type { Helpers } from "../../rewrite/helpers.ts";
import { stateOf } from "./automaton.ts";
import { type Flows, farSideOf } from "./flows.ts";

function readsFlow(goal: Goal): boolean {
  return isPositive(goal) && goal.predicate.strategy.kind === "flow";
}

export function withHops(clause: Clause, flows: Flows, helpers: Helpers): Clause {
  const hopped = (head: readonly Variable[], goals: readonly Goal[], rest: readonly Goal[]): Clause => {
    const state = stateOf(`Input_line${clause.sources[0].span.line}`, head);
    // Only the states of one flow can hand each other whole sets, so the step joins the walk that it reads.
    const read = goals.filter(isPositive).find(readsFlow);
    const origin = read && flows.originOf(read.predicate);
    const own = goals.map((goal) => (origin && goal === read ? { ...read, predicate: origin.state } : goal));
    state.clauses = [{ ...clause, head, goals: own }];
    const [predicate] = flows.statesFor([state, ...(origin?.walk ?? [])]) as [Predicate];
    predicate.written = origin ? (origin.state.written ?? origin.state.name) : "Edge";
    return withHops({ ...clause, goals: [...rest, atomOf(predicate, head)] }, flows, helpers);
  };

  for (const link of linksIn(clause.goals, clause.head)) {
    if (link.kind !== "input" || clause.head.includes(link.earlier)) continue;
    const { goals, rest, handed } = farSideOf(link, clause);
    const known = variablesIn(settledBy(rest, [link.later]));
    const isSmall = handed.every((variable) => known.includes(variable) || isBounded(variable, goals));
    if (goals.length === 0 || handed.includes(link.earlier) || !(isSmall || goals.some(readsFlow))) continue;
    const edge = atomOf(helpers.primitive("Edge"), [link.earlier, link.later]);
    return hopped([link.later, ...handed], [...goals, edge], rest);
  }
  // A flow that reads metadata cannot be in a view, so "some ancestor has it" is one more of its states.
  for (const scope of clause.goals.filter((goal) => scopeOf(goal) === "ancestors")) {
    const [id] = scope.args;
    const goals = settledBy(clause.goals, [id], { level: Level.metadata });
    const readsMetadata = goals
      .filter(isPositive)
      .some((goal) => readsFlow(goal) && goal.predicate.anchor?.level === Level.metadata);
    if (!isVariable(id) || !readsMetadata || sharedBy([...goals, scope], clause).length > 0) continue;
    const current = variableLike({ name: "current", type: "symbol" });
    const rest = [
      ...without(clause.goals, [...goals, scope]),
      atomOf(helpers.primitive("Current"), [current]),
    ];
    return hopped([current], [...goals, atomOf(helpers.primitive("DependsOn"), [current, id])], rest);
  }
  return clause;
}
