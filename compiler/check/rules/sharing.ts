// What a name means when it stands both inside an aggregate and outside it.
import { descendants } from "../../../grammar/walk.ts";
import { alternativesOf, type Conjunct, type IsPresenceTest, operandsOf } from "./alternatives.ts";
import {
  type AggregateNode,
  closure,
  isAggregate,
  type Known,
  namesIn,
  ownParts,
  type Step,
  stepsOf,
} from "./binding.ts";
import { listStepsOf } from "./elements.ts";
import { extentOf } from "./extent.ts";

export interface Sharing {
  readonly node: AggregateNode;
  /** Absent if the body has alternatives. */
  readonly conjuncts: readonly Conjunct[] | undefined;
  /** The names that take their values from outside. */
  readonly outer: readonly string[];
  /** The names that a `min` or `max` binds for the body around it. */
  readonly witnesses: readonly string[];
  /** The target's names that are bound both inside and outside, as two variables. */
  readonly shadowing: readonly string[];
}

/** The body around some aggregates. */
export interface Surroundings {
  readonly steps: readonly Step[];
  /** The names that it has from further out. */
  readonly inherited: readonly string[];
  /** Those, and the names that it uses outside its aggregates. */
  readonly visible: ReadonlySet<string>;
  readonly isPresenceTest: IsPresenceTest;
}

export function sharingOf(nodes: readonly AggregateNode[], around: Surroundings): Sharing[] {
  if (nodes.length === 0) return [];
  const { steps, inherited, visible, isPresenceTest } = around;
  const boundOutside = closure(steps, [...inherited, ...nodes]);
  const drafts = nodes.map((node) => {
    const conjuncts =
      extentOf(node.body).alternatives === 1 ? alternativesOf(node.body, isPresenceTest)[0] : undefined;
    const shared = [...new Set(namesIn(descendants([node])))].filter((name) => visible.has(name));
    const targeted = new Set(namesIn(ownParts(node.target ? [node.target] : [])));
    const inner = stepsOf(conjuncts ?? []);
    const parts = ownParts(conjuncts?.flatMap(operandsOf) ?? []);
    const nested = parts.filter(isAggregate);
    const boundInside = (given: readonly string[]): Set<Known> => closure(inner, [...given, ...nested]);
    const given = shared.filter((name) => boundOutside.has(name));
    const shadowing = given.filter(
      (name) => targeted.has(name) && boundInside(given.filter((other) => other !== name)).has(name),
    );
    const listSteps = listStepsOf([...parts, ...ownParts(node.target ? [node.target] : [])]);
    const inside = closure([...inner, ...listSteps], [...given, ...nested]);
    const picksRows = node.aggregator === "min" || node.aggregator === "max";
    const witnesses = shared.filter((name) => picksRows && !boundOutside.has(name) && inside.has(name));
    return { node, conjuncts, shared, shadowing, witnesses };
  });
  return drafts.map(({ shared, ...draft }) => {
    const others = drafts.filter(({ node }) => node !== draft.node);
    const before = closure(steps, [
      ...inherited,
      ...others.flatMap(({ node, witnesses }) => [node, ...witnesses]),
    ]);
    const own = new Set([...draft.witnesses, ...draft.shadowing]);
    // A name that only this aggregate's result binds, as in `n = count : { A(n) }`, is local inside it.
    const outer = shared.filter((name) => !own.has(name) && (before.has(name) || !boundOutside.has(name)));
    return { ...draft, outer };
  });
}
