import type { Action } from "../action.ts";
import type { Decision } from "../decision.ts";
import type { SessionEvent } from "../log/events.ts";
import type { Message, MetadataFact, RecordedMessage } from "../message.ts";
import type { EvaluationOptions, Identity, RolloutOptions, SignIn, Update } from "../options.ts";
import type { Answer, Question } from "../question.ts";
import type { SharedStarts } from "./shared-starts.ts";

export type SessionOptions<Functors = unknown> = Identity &
  EvaluationOptions<Functors> &
  RolloutOptions & {
    /** Receives each line of the session's log, the `session` line first. */
    readonly onEvent?: ((event: SessionEvent) => void) | undefined;
    /** Where the session's shared starts are kept. By default, with those of the policy's other sessions. */
    readonly sharedStarts?: SharedStarts | undefined;
  };

/** `id` is the start message on allow and the open question on ask. */
export type BeginDecision =
  | (Decision & { readonly verdict: "allow" | "ask"; readonly id: string })
  | (Decision & { readonly verdict: "deny"; readonly id?: undefined });

export interface Session {
  /** Returns the message's ID. The same key, content and inputs give the same ID and store nothing. */
  record(message: Message): string;
  /** Records all or nothing. `inputs` and `inherit` may name the key of an earlier message of the batch. */
  recordEvents(messages: readonly Message[]): string[];
  /** Finds, by key and content, the IDs of messages that came back without their inputs. */
  resolveEvents(messages: readonly Message[]): string[];
  addMetadata(facts: readonly MetadataFact[]): void;
  /** Replaces all of the session's metadata. */
  setMetadata(facts: readonly MetadataFact[]): void;
  /** Changes the policy, the candidate or settings for the checks that follow. The record stays. */
  update(changes: Update): void;
  /** Hands the session, with all that it holds, to the principal that a guest has proved to be. */
  signIn(identity: SignIn): void;
  /** Replaces both the roles and the entity for the checks that follow. */
  identify(identity: Pick<Identity, "roles" | "entity">): void;
  /** Decides an action that was computed from `inputs`. Changes no fact. */
  check(action: Action, inputs: readonly string[]): Decision;
  checkAll(actions: readonly Action[], inputs: readonly string[]): Decision[];
  /** Checks and, in the same step, records a new start on allow or opens a question on ask. */
  begin(action: Action, inputs: readonly string[], key?: string): BeginDecision;
  /** `check`, waiting for `async` functors. */
  checkAsync(action: Action, inputs: readonly string[]): Promise<Decision>;
  /** `begin`, waiting for `async` functors. */
  beginAsync(action: Action, inputs: readonly string[], key?: string): Promise<BeginDecision>;
  /** `checkAsync` that is not logged or put to the candidate, unless it has a reason of kind `error`. */
  preview(action: Action, inputs: readonly string[]): Promise<Decision>;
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
  ) => Promise<Awaited<ReturnType<Session[Method]>>>;
} & {
  /** Waits for the calls already made, then lets another writer have the session. */
  close(): Promise<void>;
};
