// Core rules: a checked policy with no disjunction or nested terms, the prelude and its gates written out.
// Both back ends read this form. meaning.md beside this file says what it means when operations fail.
import type { Aggregator, Comparison, Span } from "../../grammar/tree.ts";
import type { Operation } from "../../stdlib/operation.ts";

export type NumericType = "number" | "unsigned" | "float";

/** Subtypes, unions and aliases are resolved away. Named types are compared by identity, and may be cyclic. */
export type Type = "symbol" | NumericType | RecordType | AdtType;

export interface Field {
  readonly name: string;
  readonly type: Type;
}

export interface RecordType {
  readonly kind: "record";
  readonly name: string;
  readonly fields: readonly Field[];
}

export interface AdtType {
  readonly kind: "adt";
  readonly name: string;
  readonly branches: readonly { readonly name: string; readonly fields: readonly Field[] }[];
}

/** Compared by identity. One object may serve the several core rules that come from one source rule. */
export interface Variable {
  readonly kind: "variable";
  /** The author's name, or for a temporary a plain word to name it by. */
  readonly name: string;
  readonly type: Type;
  /** For a temporary: the author's expression that it stands for. */
  readonly standsFor?: Span;
}

/** `null` is `nil`. Every other record, and every ADT value, is built by a `Construct`. */
export interface Constant {
  readonly kind: "constant";
  readonly value: string | number | null;
  readonly type: Type;
}

export type Term = Variable | Constant;

export interface Wildcard {
  readonly kind: "wildcard";
}

export type Pattern = Term | Wildcard;

export interface ConditionSpan extends Span {
  /** The condition stands in a `!(…)` group, so the literals say the opposite of its text. */
  readonly inverted?: true;
}

interface Located {
  /** The author's whole condition (or head) that the literal is a part of. */
  readonly span: ConditionSpan;
}

export interface Atom extends Located {
  readonly kind: "atom";
  readonly relation: Relation;
  readonly args: readonly Pattern[];
  readonly negated: boolean;
}

/** `=` binds either side from the other. The ordering operators take symbols and numbers only. */
export interface Compare extends Located {
  readonly kind: "compare";
  readonly operator: Comparison;
  readonly left: Term;
  readonly right: Term;
}

export interface CustomFunctor {
  readonly name: string;
  readonly parameters: readonly Field[];
  readonly result: Type;
}

export type Callee =
  /** An operator or a built-in functor. `contains` and `match` give 1 or 0. */
  | { readonly kind: "builtin"; readonly operation: Operation }
  | { readonly kind: "custom"; readonly functor: CustomFunctor }
  /** `record.field`, which fails on `nil`. */
  | { readonly kind: "field"; readonly record: RecordType; readonly index: number }
  /** Has many results: the operation returns an iterable, or a failure. */
  | { readonly kind: "range"; readonly operation: Operation };

/** `result = callee(args)`: binds `result`, or tests it. */
export interface Apply extends Located {
  readonly kind: "apply";
  readonly result: Term;
  readonly callee: Callee;
  readonly args: readonly Term[];
}

/** `value = [fields]` or `value = $branch(fields)`: builds `value`, or takes it apart. */
export interface Construct extends Located {
  readonly kind: "construct";
  readonly value: Term;
  readonly type: RecordType | AdtType;
  /** Present exactly for an ADT. */
  readonly branch?: string;
  readonly fields: readonly Pattern[];
}

export interface Aggregate extends Located {
  readonly kind: "aggregate";
  readonly aggregator: Aggregator;
  readonly result: Term;
  /** Bound in `body`. Absent for `count`. */
  readonly target?: Term;
  readonly body: readonly Literal[];
  /** The variables of `body` that the enclosing body binds first. */
  readonly outer: readonly Variable[];
  /** The aggregate ranges over the distinct values of these, of `target` and of the witnesses. */
  readonly over: readonly Variable[];
  /** For `min` and `max`: each tie binds `outside`, of the enclosing body, to its `inside`, of `body`. */
  readonly witnesses: readonly { readonly inside: Variable; readonly outside: Variable }[];
}

/** INVARIANT: a variable local to an aggregate occurs nowhere outside it. */
export type Literal = Atom | Compare | Apply | Construct | Aggregate;

/** A rule as its author wrote it. */
export interface SourceRule {
  readonly span: Span;
  /** The file as reasons name it: relative to the policy's folder with `/`, or `sasy/NAME.dl`. */
  readonly file: string;
  /** False for the prelude, default gates and other rules that the compiler supplies. */
  readonly authored: boolean;
  /** On an annotated allow rule: what an action is told when no allow rule matches it. */
  readonly unlisted?: {
    readonly message: string;
    readonly suggestion: string;
    /** The rule's name for the call's arguments. Its other variables have no value when it does not hold. */
    readonly argsName?: string;
    readonly toolPattern?: string;
    readonly urlPattern?: string;
  };
}

export interface Rule {
  readonly relation: Relation;
  readonly head: readonly Term[];
  readonly body: readonly Literal[];
  readonly source: SourceRule;
}

/**
 * The relations that the engine supplies. `CurrentAncestor(id)` is `CurrentDepends` without its gate, and
 * only the prelude can name it. It and `DependsOn` are the ancestry primitives.
 */
export type Supplied =
  | ("SentMessage" | "ToolResult" | "ToolStarted" | "ToolFailed" | "MessageMetadata" | "MessagePlace")
  | ("Edge" | "EdgeData" | "EdgePrincipal" | "EdgeEntity" | "DependsOn")
  | ("PolicyMetadata" | "Principal" | "PrincipalRole" | "Entity" | "TenantId")
  | ("Actions" | "ActionMetadata" | "Current" | "CurrentAncestor" | "Now" | "KnownStart");

/** Compared by identity. */
export interface Relation {
  /** Unique in the program. */
  readonly name: string;
  readonly columns: readonly Field[];
  /** `lowering` made the relation for one condition of a rule, such as a negated pattern. */
  readonly origin: "policy" | "prelude" | "lowering";
  readonly supplied?: Supplied;
  /** Where it is declared, or first defined. */
  readonly span?: Span;
}

export interface Decisions {
  readonly isAuthorized: Relation;
  /** The author's `Unauthorized` rules are rules of this relation, with their annotations as constants. */
  readonly denialReason: Relation;
  readonly applyTransform: Relation;
}

export interface Program {
  /** The base name of the policy's file. */
  readonly name: string;
  /** Hex SHA-256 of the text of the policy and its includes, whatever their line endings or location. */
  readonly hash: string;
  readonly relations: readonly Relation[];
  /** In source order. INVARIANT: typed, every variable bound, stratified. */
  readonly rules: readonly Rule[];
  /** The custom functors that some rule calls, `llm_check_fn` among them. */
  readonly functors: readonly CustomFunctor[];
  readonly outputs: readonly Relation[];
  /** Absent for a plain Datalog program, which has no prelude. */
  readonly decisions?: Decisions;
}
