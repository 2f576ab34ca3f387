// A plan: nested loops, one function for each predicate and way of calling it.
import type { Program, SourceRule } from "../core/program.ts";
import type {
  AtomGoal,
  Clause,
  FoldGoal,
  Goal,
  Predicate,
  Stratum,
  Term,
  Variable,
} from "../rewrite/clause.ts";

/** A guess at the work that something takes and the rows that it gives. It only ranks join orders. */
export interface Estimate {
  readonly cost: number;
  readonly rows: number;
}

export interface Key {
  readonly column: number;
  readonly term: Term;
}

export type Access =
  /** Straight from the graph or the request. */
  | { readonly kind: "supplied"; readonly lastInput: boolean }
  /** The stored rows under the keys: facts, a table, a view or metadata. */
  | { readonly kind: "index"; readonly keys: readonly Key[] }
  /** What the last round of a recursion added. */
  | { readonly kind: "recent" }
  /** A view's or a flow's rows for one message. */
  | { readonly kind: "message" }
  /** Whether some ancestor has a row in the view. */
  | { readonly kind: "ancestors" }
  /** `fallback` takes only the keys that are always known, for when another is not. */
  | {
      readonly kind: "call";
      readonly keys: readonly Key[];
      readonly procedure: Procedure;
      readonly fallback?: Procedure;
    };

/** The atom's arguments are cut down to those that its rows must still bind or be tested against. */
export interface Read {
  readonly kind: "read";
  readonly atom: AtomGoal;
  readonly access: Access;
  /** The columns that were bound before it ran. */
  readonly given: readonly number[];
}

export type Step = Read | (FoldGoal & { readonly procedure: Procedure }) | Exclude<Goal, AtomGoal | FoldGoal>;

export interface ClausePlan extends Estimate {
  readonly clause: Clause;
  readonly parameters: readonly Variable[];
  readonly steps: readonly Step[];
  readonly result: readonly Term[];
}

export interface Call {
  readonly predicate: Predicate;
  readonly bound: readonly number[];
  readonly outputs: readonly number[];
  /** It says whether there is a row, or returns the distinct rows. */
  readonly form: "truth" | "rows";
}

export interface Procedure extends Call, Estimate {
  readonly clauses: readonly ClausePlan[];
}

export interface FlowPlan {
  readonly starts: Procedure;
  readonly passes: Procedure | undefined;
  readonly changes: Procedure | undefined;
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
  /** Those that one check may call twice with the same arguments. */
  readonly repeated: ReadonlySet<Procedure>;
  /** The rule of each view whose rows are stored. */
  readonly views: ReadonlyMap<Predicate, Procedure>;
  readonly viewsByMessage: ReadonlySet<Predicate>;
  /** For a view that is only asked about ancestors, and so stores nothing: whether a message has a row. */
  readonly tests: ReadonlyMap<Predicate, Procedure>;
  readonly flows: ReadonlyMap<Predicate, FlowPlan>;
  readonly strata: ReadonlyMap<Stratum, StratumPlan>;
}

export interface Plan extends Parts {
  readonly program: Program;
  /** In source order. */
  readonly decisions: readonly DecisionPlan[];
  /** Whether `queries` has `Shared_Window`, for the session's sake. */
  readonly shares: boolean;
  readonly queries: readonly { readonly name: string; readonly procedure: Procedure }[];
}
