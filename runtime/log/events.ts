// The lines of a session file.
import type { Action } from "../action.ts";
import type { Verdict } from "../decision.ts";
import type { MetadataFact, RecordedMessage } from "../message.ts";
import type { Identity } from "../options.ts";
import type { Answer } from "../question.ts";

interface Line {
  /** On a check, its time: `Now`. */
  readonly at?: string | number;
  /** Data that earlier releases pass over. `extras.ts` has the members that this one reads. */
  readonly ext?: Readonly<Record<string, unknown>>;
}

export interface HeaderEvent extends Line, Identity {
  readonly type: "session";
  readonly version?: 1;
  readonly name?: string;
}

export interface MessageEvent extends Line, RecordedMessage {
  readonly type: "message";
  /** On a start: the question whose approval it spent. */
  readonly approval?: string;
}

export interface MetadataEvent extends Line {
  readonly type: "metadata";
  readonly facts: readonly MetadataFact[];
}

export type Expectation =
  | Verdict
  | {
      readonly verdict: Verdict;
      /** The exact set of messages of kinds `block` and `ask`. */
      readonly reasons?: readonly string[];
      /** The exact set. */
      readonly transforms?: readonly string[];
    };

interface CheckLine extends Line {
  readonly type: "check";
  readonly inputs: readonly string[];
  /** The hash of the policy that decided, in a live log. */
  readonly policy?: string;
}

export interface SingleCheckEvent extends CheckLine {
  readonly action: Action;
  readonly actions?: undefined;
  readonly expect?: Expectation;
}

export interface BatchCheckEvent extends CheckLine {
  readonly action?: undefined;
  readonly actions: readonly Action[];
  readonly expect?: readonly Expectation[];
}

export type CheckEvent = SingleCheckEvent | BatchCheckEvent;

export interface QuestionEvent extends Line {
  readonly type: "question";
  readonly id: string;
  readonly action: Action;
  readonly inputs: readonly string[];
  readonly key?: string;
  readonly reasons: readonly string[];
  /** One for each reason. */
  readonly suggestions?: readonly string[];
}

export interface AnswerEvent extends Line, Answer {
  readonly type: "answer";
  readonly question: string;
}

/** The session's roles or entity changed. Both replace what held before. */
export interface RolesEvent extends Line {
  readonly type: "roles";
  readonly roles: readonly string[];
  readonly entity?: string;
  /** A guest signed in. It replaces the principal, and `tenant` the tenant. */
  readonly principal?: string;
  readonly tenant?: string;
}

export type SessionEvent =
  HeaderEvent | MessageEvent | MetadataEvent | CheckEvent | QuestionEvent | AnswerEvent | RolesEvent;
