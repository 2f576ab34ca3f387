import {
  type AtomGoal,
  atomOf,
  type Clause,
  type Goal,
  isUncertain,
  isVariable,
  type Slot,
  suppliedName,
  type Variable,
  variableLike,
} from "../analysis/clause.ts";
import type { Helpers } from "./helpers.ts";

/**
 * A negated atom as the negation of a small predicate, in whose rule the atom is positive and can have a view
 * or a flow. `known` are goals of the caller that the rule may rely on. They cannot fail, and bind no more
 * than the atom's own variables.
 */
export function negationByCall(
  goal: AtomGoal,
  { sources: [source] }: Clause,
  helpers: Helpers,
  known: readonly Goal[] = [],
): AtomGoal {
  const { name, columns } = goal.predicate;
  const args = [...new Set(goal.args.filter(isVariable))];
  const head = args.map((variable) => variableLike(variable));
  const own = (slot: Slot): Slot => (isVariable(slot) ? head[args.indexOf(slot)] : slot);
  const tests: Goal[] = [];
  const inner = goal.args.map(own).map((term, place): Slot => {
    const column = columns[place];
    if (!term || !column?.uncertain) return term;
    const value: Variable = variableLike(column, true);
    tests.push({ kind: "agree", args: [value, term] });
    return value;
  });
  const goals = [
    atomOf(goal.predicate, inner),
    ...tests,
    ...known.map((each) => ({ ...each, args: each.args.map(own) })),
  ];
  const predicate = helpers.define({ name: `${name}_line${source.span.line}`, written: name }, head, [
    { head, goals, sources: [source] },
  ]);
  return { ...goal, predicate, args };
}

/** The graph has no index to ask, but that a message is no call of some tool is read from it. */
export function needsCall(goal: Goal): goal is AtomGoal {
  const name = goal.kind === "atom" && goal.negated && suppliedName(goal.predicate);
  if (!name || name === "ActionMetadata" || name === "PolicyMetadata") return false;
  const [id, tool, args] = goal.args;
  return !name.startsWith("Tool") || !id || isUncertain(id) || isUncertain(tool) || args !== undefined;
}
