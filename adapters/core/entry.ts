// What an adapter turns its framework's messages into.
import type { Message, Role } from "../../runtime/index.ts";
import { textOf } from "./text.ts";

/** Travels on a framework's message, so that the message is known again in any process. */
export type Mark = { readonly conversation: string; readonly token: string };

export interface ProposedCall {
  readonly id: string;
  readonly tool: string;
  readonly args: unknown;
}

interface Marked {
  readonly text: string;
  readonly mark?: Mark | undefined;
}

interface Prompt extends Marked {
  /** The framework saves summaries as prompts, so one with the text of an earlier summary is that summary. */
  readonly mayBeDerived?: boolean | undefined;
}

/** What a text may have been made from. */
export interface Sources {
  /** Read only when the text is first seen. */
  readonly sources?: (() => readonly Entry[]) | undefined;
  /** Further sources, by their IDs in the session. */
  readonly sourceIds?: readonly string[] | undefined;
  /** All that this run has recorded so far. */
  readonly run?: string | undefined;
}

/** Instructions. They are the application's own if the session met them before anything had been computed. */
export interface SystemEntry extends Prompt, Sources {
  readonly kind: "system";
  readonly handle?: string | undefined;
}

/** What a person wrote. Inside a tool call it is recorded as that call's hand-over. */
export interface UserEntry extends Prompt {
  readonly kind: "user";
  /** The framework's lasting name for the message. Without one, its place in the history names it. */
  readonly handle?: string | undefined;
}

export interface ReplyEntry extends Marked {
  readonly kind: "reply";
  readonly calls: readonly ProposedCall[];
}

/** Its mark is that of the reply that asked for it. */
export interface ResultEntry extends Marked {
  readonly kind: "result";
  readonly callId: string;
  readonly failed: boolean;
  /** With the envelope of an MCP result, which is the text that sessions of version 0.1 hold. */
  readonly wholeText?: string | undefined;
}

/** What code made from other messages: a summary, a redaction, a hand-over. */
export interface DerivedEntry extends Prompt, Sources {
  readonly kind: "derived";
  readonly role: Extract<Role, "agent" | "system">;
  readonly handle?: string | undefined;
  /** The sources may be incomplete. */
  readonly uncertain?: boolean | undefined;
}

export type Entry = SystemEntry | UserEntry | ReplyEntry | ResultEntry | DerivedEntry;

/** As text, so that arguments which JSON cannot hold are denied at their check and do not end the run here. */
export function toolCallsOf(calls: readonly ProposedCall[]): Message["toolCalls"] {
  return calls.map(({ tool, args = {} }) => ({ tool, args: textOf(args) }));
}

/** Marks come back from checkpoints and browsers, so their shape is checked. */
export function markIn(value: unknown): Mark | undefined {
  const { conversation, token } = (value ?? {}) as Partial<Record<keyof Mark, unknown>>;
  return typeof conversation === "string" && typeof token === "string" ? { conversation, token } : undefined;
}
