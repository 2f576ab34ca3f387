export type Role = "user" | "assistant" | "system" | "tool" | "agent";

export interface ToolCall {
  readonly tool: string;
  /** A JSON value, or a string taken as the JSON text itself. `{}` when absent. */
  readonly args?: unknown;
}

/** What a message says, apart from where it came from. */
export interface MessageContent {
  readonly role: Role;
  readonly text?: string | undefined;
  readonly agent?: string | undefined;
  readonly entity?: string | undefined;
  readonly toolCalls?: readonly ToolCall[] | undefined;
  /** The call ran and returned this message: `ToolResult`. */
  readonly resultOf?: ToolCall | undefined;
  /** The call ran and failed with this message: `ToolFailed`. */
  readonly failureOf?: ToolCall | undefined;
  /** The call was allowed and began: `ToolStarted`. `begin` records these. */
  readonly startOf?: ToolCall | undefined;
  /** A JSON value, or a string taken as the text itself: `MessageMetadata`. */
  readonly metadata?: unknown;
}

export interface Message extends MessageContent {
  /** The IDs of the messages that this one was computed from, in order. Repeats are dropped. */
  readonly inputs?: readonly string[] | undefined;
  /** Puts that message's inputs, and then that message, before `inputs`, in constant time. */
  readonly inherit?: string | undefined;
  /** The caller's name for the computation, such as a tool-call ID. It keeps equal messages apart. */
  readonly key?: string | undefined;
}

/** A message as a session holds it: `args` and `metadata` are text, and a repeated prefix is `inherit`. */
export interface RecordedMessage extends Message {
  readonly id: string;
}

/** A row of `PolicyMetadata` or `ActionMetadata`. An absent `b` is `""`. */
export type MetadataFact = readonly [relation: string, a: string, b?: string];
