export type { Action, HttpAction, SendAction, ToolAction } from "./action.ts";
export type { Decision, Reason, ReasonKind, RuleLocation, Verdict } from "./decision.ts";
export type * from "./log/events.ts";
export type { Message, MessageContent, MetadataFact, RecordedMessage, Role, ToolCall } from "./message.ts";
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
export type { Store, StoredLog } from "./store/store.ts";
