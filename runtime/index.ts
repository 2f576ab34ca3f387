export type { Action, HttpAction, SendAction, ToolAction } from "./action.ts";
export type { Decision, Reason, ReasonKind, RuleLocation, Verdict } from "./decision.ts";
export type { Policy } from "./evaluator/policy.ts";
export { SessionFileError } from "./log/checks.ts";
export type * from "./log/events.ts";
export { type ReplayedCheck, replay } from "./log/replay.ts";
export type { Message, MessageContent, MetadataFact, RecordedMessage, Role, ToolCall } from "./message.ts";
export { createSession } from "./session/create.ts";
export type {
  Answer,
  BeginDecision,
  Identity,
  Limits,
  Question,
  Session,
  SessionOptions,
  StoredSession,
} from "./session/types.ts";
export { StoreError } from "./store/journal.ts";
export { openSession, type StoredSessionOptions } from "./store/open.ts";
export type { Store, StoredLog } from "./store/store.ts";
