// Finds recursion that carries rows forward along `Edge` and otherwise reads only the destination.
import { type EdgeStep, edgeStepsOf, isRecursive } from "./ancestry.ts";
import {
  type Clause,
  type Column,
  Level,
  type Predicate,
  predicateOf,
  type Term,
  variableLike,
} from "./clause.ts";
import { highestBeyond, levelAround } from "./locality.ts";

/** Makes the predicate a flow, if it is one and a closure would not serve it better. */
export function makeFlow(predicate: Predicate): boolean {
  const steps = edgeStepsOf(predicate);
  if (!steps?.[0].forward) return false;
  const { column } = steps[0];
  const bases = predicate.clauses.filter((clause) => !isRecursive(predicate, clause));
  const level = Math.max(
    levelAround(bases, column),
    ...steps.map(({ clause, conditions }) => highestBeyond(conditions, clause.head[column])),
  );
  const changing = steps.filter((step) => !step.keepsValues);
  if (level === Level.check || (changing.length > 0 && predicate.columns.some(({ uncertain }) => uncertain)))
    return false;
  // A row for every source makes the sets grow with the session, where a probe would not.
  const namesItsSource = bases.some(({ head }) => head.filter((term) => term === head[column]).length > 1);
  if (namesItsSource && steps.every((step) => step.keepsValues && step.conditions.length === 0)) return false;

  const part = (role: string, columns: readonly Column[], clauses: readonly Clause[]): Predicate => ({
    ...predicateOf(`${predicate.name}_${role}`, columns),
    clauses,
    strategy: { kind: "demand" },
    fallible: predicate.fallible,
  });
  const id = predicate.columns[column] as Column;
  const values = predicate.columns.toSpliced(column, 1);
  const passing = steps.filter((step) => step.keepsValues).map(passingClause);
  const changes = changing.map((step) => changingClause(step, values));
  predicate.strategy = {
    kind: "flow",
    column,
    starts: part("starts", predicate.columns, bases),
    passes: passing.length > 0 ? part("passes", [id], passing) : undefined,
    changes: changes.length > 0 ? part("changes", [id, ...values, ...values], changes) : undefined,
  };
  predicate.anchor = { column, level };
  return true;
}

function passingClause({ clause, column, conditions }: EdgeStep): Clause {
  return { head: [clause.head[column] as Term], goals: conditions, sources: clause.sources };
}

function changingClause({ clause, column, conditions, self }: EdgeStep, values: readonly Column[]): Clause {
  const before = self.args
    .toSpliced(column, 1)
    .map((slot, place) => slot ?? variableLike(values[place] as Column));
  const head = [clause.head[column] as Term, ...before, ...clause.head.toSpliced(column, 1)];
  return { head, goals: conditions, sources: clause.sources };
}
