// The form that the rewriting passes work on: flat bodies in which what may be unknown is marked.
import type { Aggregator, Comparison } from "../../grammar/tree.ts";
import type { AdtType, Callee, Constant, RecordType, SourceRule, Supplied, Type } from "../core/program.ts";

/**
 * INVARIANT: exactly one goal binds an `uncertain` variable, and only `agree` compares it for equality. So
 * goals may run in any order in which their inputs are bound.
 */
export interface Variable {
  readonly kind: "variable";
  readonly name: string;
  readonly type: Type;
  readonly uncertain: boolean;
}

export type Term = Variable | Constant;

/** `undefined` is a wildcard. */
export type Slot = Term | undefined;

type GoalOf<Details> = Readonly<Details> & { readonly args: readonly Slot[] };

export type AtomGoal = GoalOf<{ kind: "atom"; predicate: Predicate; negated: boolean }>;
export type CompareGoal = GoalOf<{ kind: "compare"; operator: Comparison }>;
/** The arguments are the result, then the inputs. */
export type ApplyGoal = GoalOf<{ kind: "apply"; callee: Callee }>;
/** The arguments are the value, then the fields. It runs either way only if nothing in it is uncertain. */
export type ConstructGoal = GoalOf<{
  kind: "construct";
  type: RecordType | AdtType;
  branch: string | undefined;
  direction: "build" | "match" | "either";
}>;
/**
 * The arguments are the outer terms, the result, then the witnesses. The predicate's columns are the outer
 * terms, the target (unless it counts), the witnesses, then what else tells its rows apart.
 */
export type FoldGoal = GoalOf<{ kind: "fold"; aggregator: Aggregator; predicate: Predicate; outer: number }>;
/** Equality that an unknown side passes. */
export type AgreeGoal = GoalOf<{ kind: "agree" }>;
/** The first argument is the first of the others that is known. */
export type MeetGoal = GoalOf<{ kind: "meet" }>;

export type Goal = AtomGoal | CompareGoal | ApplyGoal | ConstructGoal | FoldGoal | AgreeGoal | MeetGoal;

export interface Clause {
  readonly head: readonly Term[];
  readonly goals: readonly Goal[];
  /** The rule that it came from, then those that were folded into it. */
  readonly sources: readonly [SourceRule, ...SourceRule[]];
}

/** What a predicate's rows depend on, from the most lasting to the least. */
export const Level = { constant: 0, session: 1, metadata: 2, check: 3 } as const;

export interface Column {
  readonly name: string;
  readonly type: Type;
  uncertain: boolean;
}

export interface Stratum {
  readonly predicates: readonly Predicate[];
  readonly recursive: boolean;
}

export interface FlowParts {
  /** Its columns are the flow's. */
  readonly starts: Predicate;
  /** Of a message alone. */
  readonly passes: Predicate | undefined;
  /** Of a message, the other columns that reach it, and what they become. */
  readonly changes: Predicate | undefined;
}

export type Strategy =
  /** Its component is still being rewritten. */
  | { readonly kind: "pending" }
  | { readonly kind: "supplied"; readonly name: Supplied }
  | { readonly kind: "facts" }
  | { readonly kind: "demand" }
  | { readonly kind: "table"; readonly stratum: Stratum }
  | { readonly kind: "view" }
  | ({ readonly kind: "flow"; readonly column: number } & FlowParts);

export interface Predicate {
  readonly name: string;
  /** For one that a rewrite made: what the author wrote. */
  readonly written?: string;
  readonly columns: readonly Column[];
  clauses: readonly Clause[];
  strategy: Strategy;
  /** Some row may be doubtful. */
  fallible: boolean;
  level: number;
  /** Set if each row is about the one message in `column`, and otherwise depends only on `level`. */
  anchor?: { readonly column: number; readonly level: number };
}

export function predicateOf(name: string, columns: readonly Column[]): Predicate {
  const own = columns.map(({ name, type, uncertain }) => ({ name, type, uncertain }));
  return {
    name,
    columns: own,
    clauses: [],
    strategy: { kind: "pending" },
    fallible: false,
    level: Level.check,
  };
}

export function variableLike({ name, type }: Pick<Column, "name" | "type">, uncertain = false): Variable {
  return { kind: "variable", name, type, uncertain };
}

export function atomOf(predicate: Predicate, args: readonly Slot[]): AtomGoal {
  return { kind: "atom", predicate, args, negated: false };
}

export function isVariable(slot: Slot): slot is Variable {
  return slot?.kind === "variable";
}

export function isUncertain(slot: Slot): boolean {
  return isVariable(slot) && slot.uncertain;
}

export function sameTerm(left: Slot, right: Slot): boolean {
  return (
    left === right || (left?.kind === "constant" && right?.kind === "constant" && left.value === right.value)
  );
}

export function isPositive(goal: Goal): goal is AtomGoal & { readonly negated: false } {
  return goal.kind === "atom" && !goal.negated;
}

export function suppliedName({ strategy }: Predicate): Supplied | undefined {
  return strategy.kind === "supplied" ? strategy.name : undefined;
}

/** Whether the goal is a positive atom of that supplied relation. */
export function reads(goal: Goal, name: Supplied): boolean {
  return isPositive(goal) && suppliedName(goal.predicate) === name;
}

export function predicatesIn(goals: readonly Goal[]): Predicate[] {
  return goals.flatMap((goal) => ("predicate" in goal ? [goal.predicate] : []));
}

export function variablesIn(goals: readonly Goal[]): Variable[] {
  return goals.flatMap((goal) => goal.args.filter(isVariable));
}

/** How often the variable stands in the clause, its head included. */
export function occurrences(clause: Clause, variable: Slot): number {
  return [...clause.head, ...variablesIn(clause.goals)].filter((term) => term === variable).length;
}

export function mapTerms(clause: Clause, change: (variable: Variable) => Term): Clause {
  const term = (old: Term): Term => (isVariable(old) ? change(old) : old);
  const goals = clause.goals.map((goal) => ({ ...goal, args: goal.args.map((slot) => slot && term(slot)) }));
  return { head: clause.head.map(term), goals, sources: clause.sources };
}

/** The ways to run a goal, each as the arguments that must be bound first. Running it binds the rest. */
export function inputChoices(goal: Goal): (readonly Slot[])[] {
  const { args } = goal;
  switch (goal.kind) {
    case "atom":
      return [goal.negated ? args : []];
    case "compare":
      return goal.operator === "=" ? [[args[0]], [args[1]]] : [args];
    case "agree":
      return [args];
    case "apply":
    case "meet":
      return [args.slice(1)];
    case "fold":
      return [args.slice(0, goal.outer)];
    case "construct": {
      const buildable = goal.direction !== "match" && !args.includes(undefined);
      return [...(goal.direction === "build" ? [] : [[args[0]]]), ...(buildable ? [args.slice(1)] : [])];
    }
  }
}

export function isReady(goal: Goal, bound: ReadonlySet<Variable>): boolean {
  return inputChoices(goal).some((inputs) => inputs.every((slot) => !isVariable(slot) || bound.has(slot)));
}

export function canFail(callee: Callee): boolean {
  return "operation" in callee ? callee.operation.fallible : true;
}

export function isFallible(goal: Goal): boolean {
  return goal.args.some(isUncertain) || ("predicate" in goal && goal.predicate.fallible);
}
