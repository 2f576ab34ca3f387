import {
  atomOf,
  type Clause,
  type Goal,
  isVariable,
  predicateOf,
  type Slot,
  variableLike,
} from "./clause.ts";
import { anchorOf } from "./locality.ts";

/**
 * Supplied relations and flows have no index to ask, so their negation becomes that of a small predicate,
 * which can have a view of its own.
 */
export function negationByCall(goal: Goal, { sources: [source] }: Clause): Goal {
  if (goal.kind !== "atom" || !goal.negated) return goal;
  const { name, strategy, columns, level, fallible } = goal.predicate;
  if (strategy.kind !== "supplied" && strategy.kind !== "flow") return goal;
  const args = [...new Set(goal.args.filter(isVariable))];
  const head = args.map((variable) => variableLike(variable));
  const tests: Goal[] = [];
  const inner = goal.args.map((slot, place): Slot => {
    const term = isVariable(slot) ? head[args.indexOf(slot)] : slot;
    const column = columns[place];
    if (!term || !column?.uncertain) return term;
    const value = variableLike(column, true);
    tests.push({ kind: "agree", args: [value, term] });
    return value;
  });
  const predicate = {
    ...predicateOf(`${name}_line${source.span.line}`, head),
    written: name,
    level,
    fallible,
  };
  predicate.clauses = [{ head, goals: [atomOf(goal.predicate, inner), ...tests], sources: [source] }];
  predicate.strategy = { kind: "demand" };
  predicate.anchor = anchorOf(predicate);
  return { ...goal, predicate, args };
}
