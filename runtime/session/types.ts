import type { Action } from "../action.ts";
import type { Decision } from "../decision.ts";
import type { CheckLimits } from "../evaluator/limits.ts";
import type { SessionEvent } from "../log/events.ts";
import type { Message, MetadataFact, RecordedMessage } from "../message.ts";

export interface Limits extends CheckLimits {
  /** The most UTF-16 code units in all the texts of one message or action. */
  readonly messageSize: number;
}

/** Who a session acts for, and its configuration. */
export interface Identity {
  /** `"local"` unless given. `null` means none, and then every action is denied. */
  readonly principal?: string | null | undefined;
  readonly roles?: readonly string[] | undefined;
  readonly entity?: string | undefined;
  readonly tenant?: string | undefined;
  readonly metadata?: readonly MetadataFact[] | undefined;
}

/** `functors` is required exactly when the policy declares some. */
export type EvaluationOptions<Functors> = {
  readonly limits?: Partial<Limits> | undefined;
  /** Hears once of each fact that an action brings and no rule reads. `console.warn` unless given. */
  readonly onWarning?: ((message: string) => void) | undefined;
} & (Record<never, never> extends Functors
  ? { readonly functors?: Functors | undefined }
  : { readonly functors: Functors });

export type SessionOptions<Functors = unknown> = Identity &
  EvaluationOptions<Functors> & {
    /** Receives each line of the session's log, the `session` line first. */
    readonly onEvent?: ((event: SessionEvent) => void) | undefined;
  };

/** The last parameter of a function, which may be left out when nothing in it is required. */
export type OptionsParameter<Options> =
  Record<never, never> extends Options ? [options?: Options] : [options: Options];

/** `id` is the start message on allow and the open question on ask. */
export type BeginDecision =
  | (Decision & { readonly verdict: "allow" | "ask"; readonly id: string })
  | (Decision & { readonly verdict: "deny"; readonly id?: undefined });

export interface Answer {
  readonly approved: boolean;
  /** Who answered, for the log. */
  readonly by?: string | undefined;
}

export interface Question {
  readonly id: string;
  /** Without its metadata, and with JSON values as text. */
  readonly action: Action;
  readonly inputs: readonly string[];
  readonly key?: string;
  /** The messages of the policy's reasons to ask. */
  readonly reasons: readonly string[];
  /** The suggestion of each reason, if any has one. */
  readonly suggestions?: readonly string[];
  /** Absent while the question is open. */
  readonly answer?: Answer;
  /** The start message that spent the approval. */
  readonly start?: string;
}

export interface Session {
  /** Returns the message's ID. The same key, content and inputs give the same ID and store nothing. */
  record(message: Message): string;
  /** Records all or nothing. `inputs` and `inherit` may name the key of an earlier message of the batch. */
  recordEvents(messages: readonly Message[]): string[];
  /** Finds, by key and content, the IDs of messages that came back without their inputs. */
  resolveEvents(messages: readonly Message[]): string[];
  addMetadata(facts: readonly MetadataFact[]): void;
  /** Replaces both the roles and the entity for the checks that follow. */
  identify(identity: Pick<Identity, "roles" | "entity">): void;
  /** Decides an action that was computed from `inputs`. Changes no fact. */
  check(action: Action, inputs: readonly string[]): Decision;
  checkAll(actions: readonly Action[], inputs: readonly string[]): Decision[];
  /** Checks and, in the same step, records a new start on allow or opens a question on ask. */
  begin(action: Action, inputs: readonly string[], key?: string): BeginDecision;
  /** An approval lets one `begin` of the same action on the same inputs through. */
  answer(question: string, answer: Answer): void;

  /** Whether `id` names a message of this session. */
  has(id: string): boolean;
  message(id: string): RecordedMessage | undefined;
  /** The messages after the first `from`, in the order recorded. */
  messages(from?: number): RecordedMessage[];
  /** The IDs of the messages recorded under `key`, starts included, oldest first. */
  idsOf(key: string): string[];
  question(id: string): Question | undefined;
  /** The questions that have no answer yet, oldest first. */
  openQuestions(): Question[];
}

/** A session kept in a store. Calls run in the order made, and each resolves once its event is durable. */
export type StoredSession = {
  [Method in keyof Session]: (
    ...parameters: Parameters<Session[Method]>
  ) => Promise<ReturnType<Session[Method]>>;
} & {
  /** Waits for the calls already made, then lets another writer have the session. */
  close(): Promise<void>;
};
