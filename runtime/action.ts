import type { Message, MetadataFact, ToolCall } from "./message.ts";

interface WithMetadata {
  /** Rows of `ActionMetadata`: what is known from outside at the time of the check. */
  readonly metadata?: readonly MetadataFact[] | undefined;
}

export interface ToolAction extends ToolCall, WithMetadata {}

export interface HttpAction extends WithMetadata {
  readonly url: string;
  /** A JSON value, or a string taken as the text itself. */
  readonly body?: unknown;
  /** A JSON value, or a string taken as the text itself. */
  readonly headers?: unknown;
}

export interface SendAction extends WithMetadata {
  readonly send: Message;
}

export type Action = ToolAction | HttpAction | SendAction;
