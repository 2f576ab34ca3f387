// The form that the analyses, rewrites and strategies work on: flat bodies in which what may be unknown is marked.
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

/** `InContext(id)` is `Current(id); CurrentAncestor(id)`, as one goal. */
export type Primitive = Supplied | "InContext";

/** Predicates whose rows are worked out at each message, in order. Their first column is the message. */
export interface Flow {
  readonly states: readonly Predicate[];
  /** The states that have no rules, but take what another has at the message's inputs, or at its last. */
  readonly receivers: ReadonlyMap<Predicate, { readonly from: Predicate; readonly lastOnly: boolean }>;
}

export interface Anchor {
  readonly column: number;
  readonly level: number;
  /** The columns in which one message may have as many values as it has ancestors. */
  readonly many: readonly number[];
}

export type Strategy =
  /** Its component is still being rewritten. */
  | { readonly kind: "pending" }
  | { readonly kind: "supplied"; readonly name: Primitive }
  | { readonly kind: "facts" }
  | { readonly kind: "demand" }
  | { readonly kind: "table"; readonly stratum: Stratum }
  | { readonly kind: "view" }
  | { readonly kind: "flow"; readonly flow: Flow }
  /** One rule of a flow, which is given its message. */
  | { readonly kind: "move" }
  /** One rule of a flow, which is given a row, whose columns may be unknown. */
  | { readonly kind: "change" };

export interface Predicate {
  readonly name: string;
  /** For one that a rewrite made: what the author wrote. */
  written?: string;
  readonly columns: readonly Column[];
  clauses: readonly Clause[];
  /** The clauses before any strategy rewrote them, which is how callers and analyses see them. */
  meaning?: readonly Clause[];
  strategy: Strategy;
  /** An aggregate ranges over its rows. */
  isFolded?: true;
  /** Its caller needs no row whose message, in this column, is an ancestor of another row's. */
  latestIn?: number;
  /** It was written as a recursion along edges, which each caller may read in a way of its own. */
  isWalk?: true;
  /** Some row may be doubtful. */
  fallible: boolean;
  level: number;
  /** Set if each row is about the message in `column` and its past, and otherwise depends only on `level`. */
  anchor?: Anchor | undefined;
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

export function suppliedName({ strategy }: Predicate): Primitive | undefined {
  return strategy.kind === "supplied" ? strategy.name : undefined;
}

/** Whether the goal is a positive atom of that supplied relation. */
export function reads(goal: Goal, name: Primitive): boolean {
  return isPositive(goal) && suppliedName(goal.predicate) === name;
}

export function predicatesIn(goals: readonly Goal[]): Predicate[] {
  return goals.filter((goal) => "predicate" in goal).map(({ predicate }) => predicate);
}

export function variablesIn(goals: readonly Goal[]): Variable[] {
  // Planning asks this more than anything else, and `flatMap` takes several times as long as a loop.
  const variables: Variable[] = [];
  for (const { args } of goals) for (const slot of args) if (isVariable(slot)) variables.push(slot);
  return variables;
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

/** The clause with variables of its own. */
export function renamed(clause: Clause): Clause {
  const copies = new Map<Variable, Variable>();
  return mapTerms(clause, (variable) => {
    const copy = copies.get(variable) ?? { ...variable };
    copies.set(variable, copy);
    return copy;
  });
}

export function meaningOf({ meaning, clauses }: Predicate): readonly Clause[] {
  return meaning ?? clauses;
}

/** Goals that give an atom's arguments the values of a head. */
export function bindings(args: readonly Slot[], head: readonly Term[]): Goal[] {
  return args.flatMap((slot, column): Goal[] =>
    slot ? [{ kind: isUncertain(slot) ? "meet" : "agree", args: [slot, head[column] as Term] }] : [],
  );
}

export function without(goals: readonly Goal[], dropped: readonly Goal[]): Goal[] {
  return goals.filter((goal) => !dropped.includes(goal));
}

/** The variables of `part` that the head or the other goals have too. */
export function sharedBy(part: readonly Goal[], { head, goals }: Pick<Clause, "head" | "goals">): Variable[] {
  const outside = new Set([...head, ...variablesIn(without(goals, part))]);
  return [...new Set(variablesIn(part))].filter((variable) => outside.has(variable));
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
