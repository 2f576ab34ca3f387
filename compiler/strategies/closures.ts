// Finds a policy's own closures of `Edge`, and rewrites them to the ancestry primitives.
import {
  type AtomGoal,
  atomOf,
  type Clause,
  type Goal,
  isPositive,
  isUncertain,
  isVariable,
  occurrences,
  type Predicate,
  reads,
  type Slot,
  variableLike,
} from "../analysis/clause.ts";
import type { Primitives } from "../rewrite/ancestry.ts";

/** A recursive rule that moves one column along one edge, and does nothing else. */
interface EdgeStep {
  readonly column: number;
  /** From a message to one that was computed from it. */
  readonly forward: boolean;
}

function isRecursive(predicate: Predicate, { goals }: Clause): boolean {
  return goals.some((goal) => isPositive(goal) && goal.predicate === predicate);
}

/** The recursive rules as steps, if they all move the same column the same way. */
function edgeStepsOf(predicate: Predicate): [EdgeStep, ...EdgeStep[]] | undefined {
  const steps = predicate.clauses
    .filter((clause) => isRecursive(predicate, clause))
    .map((clause) => edgeStepOf(predicate, clause));
  const [first] = steps;
  const alike =
    first && steps.every((step) => step?.column === first.column && step.forward === first.forward);
  return alike && !predicate.columns[first.column]?.uncertain ? (steps as [EdgeStep]) : undefined;
}

function edgeStepOf(predicate: Predicate, clause: Clause): EdgeStep | undefined {
  const self = clause.goals.filter(isPositive).find((goal) => goal.predicate === predicate);
  const edge = clause.goals.find((goal) => reads(goal, "Edge"));
  if (!self || !edge || clause.goals.length > 2) return undefined;
  for (const [column, from] of self.args.entries()) {
    const to = clause.head[column];
    const forward = edge.args[0] === from && edge.args[1] === to;
    if (!forward && !(edge.args[0] === to && edge.args[1] === from)) continue;
    if (!isVariable(from) || !isVariable(to) || occurrences(clause, from) !== 2 || self.args.includes(to))
      continue;
    const keepsValues = self.args.every(
      (slot, other) =>
        other === column ||
        (isVariable(slot) && slot === clause.head[other] && occurrences(clause, slot) === 2),
    );
    return keepsValues ? { column, forward } : undefined;
  }
  return undefined;
}

/** The predicate's rules without their recursion, if it is a closure. */
export function closureOf(predicate: Predicate, primitives: Primitives): Clause[] | undefined {
  const bases = predicate.clauses.filter((clause) => !isRecursive(predicate, clause));
  const recursive = predicate.clauses.filter((clause) => isRecursive(predicate, clause));
  const steps = edgeStepsOf(predicate);
  let clauses: Clause[] | undefined;
  if (steps) {
    clauses = bases.flatMap((base) => extended(base, steps[0], primitives));
  } else if (isTransitiveEdge(predicate, bases, recursive)) {
    clauses = bases.map((base) => ({
      ...base,
      goals: base.goals.map((edge) => ancestryFor(edge, primitives)),
    }));
  }
  const folded = recursive.map(({ sources }) => sources[0]);
  return clauses?.map((clause) => ({ ...clause, sources: [...clause.sources, ...folded] }));
}

function ancestryFor({ args: [source, dest] }: Pick<Goal, "args">, primitives: Primitives): AtomGoal {
  return atomOf(primitives("DependsOn"), [dest, source]);
}

/** A base rule with any number of steps after it. */
function extended(base: Clause, { column, forward }: EdgeStep, primitives: Primitives): Clause[] {
  const start = base.head[column];
  const edge = base.goals.find((goal) => reads(goal, "Edge") && goal.args[forward ? 1 : 0] === start);
  if (edge && isVariable(start) && occurrences(base, start) === 2) {
    return [
      { ...base, goals: base.goals.map((goal) => (goal === edge ? ancestryFor(edge, primitives) : goal)) },
    ];
  }
  const end = variableLike({ name: forward ? "later" : "earlier", type: "symbol" });
  const path = ancestryFor({ args: forward ? [start, end] : [end, start] }, primitives);
  return [base, { ...base, head: base.head.with(column, end), goals: [...base.goals, path] }];
}

/** `Edge` itself, and rules that join two of `Edge` and the relation end to end. */
function isTransitiveEdge(
  predicate: Predicate,
  bases: readonly Clause[],
  recursive: readonly Clause[],
): boolean {
  const [base] = bases;
  const edge = base?.goals[0];
  if (!base || !edge || bases.length > 1 || base.goals.length > 1 || base.head.length !== 2) return false;
  if (!reads(edge, "Edge") || !areDistinct(edge.args) || !areDistinct(base.head)) return false;
  const reversed = base.head[0] === edge.args[1];
  return recursive.every(({ head, goals }) => {
    const links = goals.map((goal) => {
      if (reads(goal, "Edge")) return reversed ? goal.args.toReversed() : goal.args;
      return isPositive(goal) && goal.predicate === predicate ? goal.args : [];
    });
    const first = links.find(([from]) => from === head[0]);
    const second = links.find(([, to]) => to === head[1]);
    return links.length === 2 && !!first && first[1] === second?.[0] && areDistinct([...head, first[1]]);
  });
}

function areDistinct(slots: readonly Slot[]): boolean {
  return (
    slots.every((slot) => isVariable(slot) && !isUncertain(slot)) && new Set(slots).size === slots.length
  );
}
