import type { Message, MetadataFact, ToolCall } from "./message.ts";

interface Circumstances {
  /** Rows of `ActionMetadata`: what is known from outside at the time of the check. */
  readonly metadata?: readonly MetadataFact[] | undefined;
  /** The time of the check, `Now`. The clock's unless given. */
  readonly at?: Date | string | undefined;
}

export interface ToolAction extends ToolCall, Circumstances {}

export interface HttpAction extends Circumstances {
  readonly url: string;
  /** A JSON value, or a string taken as the text itself. */
  readonly body?: unknown;
  /** A JSON value, or a string taken as the text itself. */
  readonly headers?: unknown;
}

export interface SendAction extends Circumstances {
  readonly send: Message;
}

export type Action = ToolAction | HttpAction | SendAction;
