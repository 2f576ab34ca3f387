// A plan: nested loops, one function for each predicate and way of calling it.

import type {
  AtomGoal,
  Clause,
  FoldGoal,
  Goal,
  Predicate,
  Stratum,
  Term,
  Variable,
} from "../analysis/clause.ts";
import type { Program, SourceRule } from "../core/program.ts";

/** A guess at the work that something takes and the rows that it gives. It only ranks join orders. */
export interface Estimate {
  readonly cost: number;
  readonly rows: number;
}

export interface Key {
  readonly column: number;
  readonly term: Term;
}

/** A count that may grow with the session. */
export interface Factor {
  readonly count: string;
  /** Set if no key narrows it, so that it goes through the session. */
  readonly scan?: Scan;
  /** It counts what is left over or differs, which the length of a session does not by itself increase. */
  readonly isFew?: true;
}

export interface Scan {
  readonly reason: string;
  /** The wording that would be quick. */
  readonly advice: string;
}

/** A way of reading that a strategy brings, with all that the later phases need to know of it. */
export interface StrategyAccess {
  readonly kind: "strategy";
  /** For a view: the keys under which it lists messages. */
  readonly keys?: readonly Key[];
  /** For the author. */
  readonly description: string;
  /** What the number of its rows grows with. */
  readonly growth: readonly Factor[];
  readonly mayLoop: boolean;
  /** What it may call in a check. */
  readonly calls: readonly Procedure[];
  /** What it runs once for each message. */
  upkeep(): readonly Procedure[];
  /** Writes its code into the emitter's `Body`. */
  write(body: object): void;
}

export type Access =
  | StrategyAccess
  /** Straight from the graph or the request. */
  | { readonly kind: "supplied"; readonly lastInput: boolean }
  /** The stored rows under the keys: facts, a table, a view or metadata. */
  | {
      readonly kind: "index";
      readonly keys: readonly Key[];
      /** Only the first message from that end for which the rule holds is needed. */
      readonly firstFrom?: "oldest" | "newest";
    }
  /** What the last round of a recursion added. */
  | { readonly kind: "recent" }
  /** A view's rows for one message. */
  | { readonly kind: "message" }
  /** The same for an ID that may be unknown, which then agrees with every message. */
  | { readonly kind: "named"; readonly id: Term }
  /** Whether some ancestor has a row in the view, or with `orCurrent` some message in context. */
  | { readonly kind: "ancestors"; readonly orCurrent: boolean }
  | CallAccess;

export interface CallAccess {
  readonly kind: "call";
  readonly keys: readonly Key[];
  /** Beside a `fallback` that lists rows, one that only gives a truth stands for the row that repeats the keys. */
  readonly procedure: Procedure;
  /** Takes only the keys that are always known, for when another is not. */
  readonly fallback?: Procedure;
}

/** The atom's arguments are cut down to those that its rows must still bind or be tested against. */
export interface Read {
  readonly kind: "read";
  readonly atom: AtomGoal;
  readonly access: Access;
  /** The columns that were bound before it ran. */
  readonly given: readonly number[];
}

export interface Fold extends FoldGoal {
  readonly procedure: Procedure;
  /** Set if a strategy keeps totals. It writes the step's code into the emitter's `Body`. */
  write?(body: object): void;
}

export type Step = Read | Fold | Exclude<Goal, AtomGoal | FoldGoal>;

export interface ClausePlan extends Estimate {
  readonly clause: Clause;
  readonly parameters: readonly Variable[];
  readonly steps: readonly Step[];
  readonly result: readonly Term[];
}

export interface ProcedureCall {
  readonly predicate: Predicate;
  readonly bound: readonly number[];
  readonly outputs: readonly number[];
  /** It says whether there is a row, or returns the distinct rows. */
  readonly form: "truth" | "rows";
}

export interface Procedure extends ProcedureCall, Estimate {
  readonly clauses: readonly ClausePlan[];
}

export interface TableRule {
  readonly predicate: Predicate;
  readonly plan: ClausePlan;
}

export interface StratumPlan {
  readonly base: readonly TableRule[];
  readonly step: readonly TableRule[];
}

/** One of the author's decision rules, called with the action's index. */
export interface DecisionPlan {
  readonly role: "allow" | "reason" | "transform";
  readonly source: SourceRule;
  readonly procedure: Procedure;
  /** The columns after the index: a constant, or `undefined` for the procedure's next output. */
  readonly constants: readonly (Term | undefined)[];
  /** Absent unless the rule can hold only for calls of these tools. */
  readonly tools: ReadonlySet<string> | undefined;
}

/** The parts of a plan that its entry points reach, and how they reach them. */
export interface Parts {
  readonly clauses: readonly ClausePlan[];
  readonly procedures: ReadonlySet<Procedure>;
  /** Those that strategies run once for each message. */
  readonly upkeep: ReadonlySet<Procedure>;
  /** Those that one check may call twice with the same arguments. */
  readonly repeated: ReadonlySet<Procedure>;
  /** The rule of each view whose rows are stored. */
  readonly views: ReadonlyMap<Predicate, Procedure>;
  readonly viewsByMessage: ReadonlySet<Predicate>;
  /** For a view that is only asked about ancestors, and so stores nothing: whether a message has a row. */
  readonly tests: ReadonlyMap<Predicate, Procedure>;
  readonly strata: ReadonlyMap<Stratum, StratumPlan>;
}

/** For some procedures, a wider one whose rows their callers read instead. */
export type Servers = ReadonlyMap<Procedure, Procedure>;

export interface Plan extends Parts {
  /** The clauses without those that run only for a key that is unknown. */
  readonly usual: readonly ClausePlan[];
  readonly servers: Servers;
  readonly program: Program;
  /** In source order. */
  readonly decisions: readonly DecisionPlan[];
  /** Whether `queries` has `Shared_Window`, for the session's sake. */
  readonly shares: boolean;
  readonly queries: readonly { readonly name: string; readonly procedure: Procedure }[];
}
