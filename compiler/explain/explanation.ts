// What `explain` returns: plain data, which survives JSON. Values are written as a policy would write them.
import type { Decision, RuleLocation } from "../../runtime/decision.ts";
import type { Role } from "../../runtime/message.ts";

export interface Explanation {
  /** The IDs of the messages that the actions were computed from. */
  readonly inputs: readonly string[];
  readonly actions: readonly ActionExplanation[];
  /** Every proof, sharing its steps with the others. They name each other by their place in this list. */
  readonly steps: readonly ProofStep[];
  /** The messages that the proofs and the misses speak of, oldest first. */
  readonly messages: readonly MessageSummary[];
  /** Why a part is missing, where the work limit was reached. */
  readonly incomplete?: string;
}

export interface ActionExplanation {
  /** The action in one line. */
  readonly action: string;
  readonly decision: Decision;
  /** The rules that fired, in source order: one finding for each row, and at most 20 for a rule. */
  readonly findings: readonly Finding[];
  /** The rules that did not, nearest first. */
  readonly misses: readonly RuleMiss[];
}

/** What a rule does when it fires. `derive` is for any rule that is not a decision rule. */
export type Effect = "allow" | "block" | "ask" | "transform" | "derive";

/** IDs from a source message on, each an input of the next. */
export interface Path {
  readonly messages: readonly string[];
  /** Whether the last is an input of the action. */
  readonly reachesAction: boolean;
}

export interface Finding {
  /** `error` where a failure left it unknown whether the rule holds. */
  readonly effect: Effect | "error";
  /** The reason, the transform, the derived row or the failure. Empty for `allow`. */
  readonly message: string;
  readonly rule: RuleLocation;
  /** The last step of its proof. */
  readonly proof: number;
  readonly paths: readonly Path[];
  /** For an `error`: the condition that failed, in this rule or in a helper. */
  readonly failure?: Miss;
  /** For `<sasy/origin.dl>`: the value that has no trusted origin. The paths are then from its source alone. */
  readonly untrusted?: UntrustedValue;
}

/** A guarded value that has no trusted origin. */
export interface UntrustedValue {
  readonly value: string;
  /** The policy's fact that guards it. */
  readonly guard: RuleLocation & { readonly fact: string };
  /** The earliest output in context that mentions it, and the text around it there. */
  readonly source?: { readonly message: string; readonly excerpt: string };
}

export interface Binding {
  readonly name: string;
  /** `?` where a failure left it unknown. */
  readonly value: string;
}

export interface QuotedRule extends RuleLocation {
  /** As its author wrote it. */
  readonly head: string;
}

export interface HeldCondition {
  /** As its author wrote it. */
  readonly text: string;
  /** The variables that no earlier condition of the rule names. */
  readonly bindings: readonly Binding[];
}

export interface ProofCondition extends HeldCondition {
  /** The steps for the row that it matched, or for the rows that its aggregate ranged over. */
  readonly premises: readonly number[];
  /** Whether an aggregate had more rows than `premises` lists. */
  readonly abridged?: boolean;
  /** What its expressions came to, or what a negation found instead, in sentences. */
  readonly notes: readonly string[];
  /** For a negated helper: where its nearest rules stopped. */
  readonly causes: readonly Miss[];
}

export interface ProofStep {
  /** The row that the step establishes. */
  readonly fact: string;
  /** Present where a failure left the row in doubt. */
  readonly failure?: string;
  /** Absent for a row that the session, the check or the prelude supplies. */
  readonly rule?: QuotedRule;
  readonly conditions: readonly ProofCondition[];
}

/** The first condition at which a rule stopped holding. */
export interface Miss {
  readonly rule: QuotedRule;
  /** The conditions that held until then. */
  readonly held: readonly HeldCondition[];
  readonly failed: string;
  /** The variables of the failed condition that had values. */
  readonly bindings: readonly Binding[];
  /** What was found instead, in sentences. */
  readonly notes: readonly string[];
  /** For a helper relation or an aggregate that had no such row: where its nearest rule stopped. */
  readonly cause?: Miss;
  /** For a negation: the proof of the row that it found. */
  readonly obstacle?: { readonly proof: number; readonly paths: readonly Path[] };
  /** The IDs of the messages that the rule had matched. */
  readonly messages: readonly string[];
  /** From 0, for a rule about some other action, towards 1. */
  readonly nearness: number;
}

export interface RuleMiss extends Miss {
  readonly effect: Effect;
  /** The reason or transform that the rule would give, where that is constant. */
  readonly message?: string;
}

export interface MessageSummary {
  readonly id: string;
  /** Its place among the events, from 0. */
  readonly index: number;
  readonly role: Role;
  /** Its calls or the call that it answers, and the start of its text. */
  readonly summary: string;
}
