import type { RuleLocation } from "../decision.ts";
import type { Database } from "./database.ts";
import type { Failure, Truth } from "./failure.ts";
import type { Row } from "./row.ts";

/** The newest version of `sasy/evaluator` that this runtime offers. It loads every older module too. */
export const interfaceVersion = 2;

export interface DecisionRule extends RuleLocation {
  /** Its place among the policy's decision rules, by which reasons are listed. */
  readonly order: number;
}

/** What the decision rules found for one action. */
export interface Ruling {
  readonly allowed: boolean;
  allow(rule: DecisionRule, truth: Truth): void;
  reason(rule: DecisionRule, truth: Truth, kind: Text, message: Text, suggestion: Text): void;
  transform(rule: DecisionRule, truth: Truth, id: Text): void;
}

export type Text = string | Failure;

/** A text, or what makes it from the arguments of a tool call. */
export type Offer = string | ((args: string) => string);

/** An annotated allow rule's message, offered when no allow rule matches. */
export interface Unlisted {
  readonly rule: DecisionRule;
  readonly message: Offer;
  readonly suggestion: Offer;
  readonly toolPattern?: string;
  readonly urlPattern?: string;
}

export interface Evaluator {
  readonly unlisted: readonly Unlisted[];
  /** `tool` is absent unless the action is a tool call. */
  decide(ruling: Ruling, index: number, tool: string | undefined): void;
  readonly queries?: readonly (readonly [relation: string, rows: () => readonly Row[]])[];
}

/** A compiled policy: the default export of a generated module. `Functors` are the policy's own. */
export interface Policy<Functors = unknown> {
  readonly interfaceVersion: number;
  readonly name: string;
  readonly hash: string;
  readonly functors: readonly string[];
  /** The names of the `ActionMetadata` rows that its rules read. Absent when they may read any. */
  readonly facts?: readonly string[] | undefined;
  /** The same for `PolicyMetadata`. */
  readonly settings?: readonly string[] | undefined;
  /** Its rules define `Shared_Window`, which the evaluator has a query for. */
  readonly shares?: boolean;
  evaluator(db: Database, functors: Functors): Evaluator;
}
