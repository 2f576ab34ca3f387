import type { Decision } from "../../runtime/index.ts";
import { type Entry, type Mark, markIn, type ReplyEntry } from "../core/entry.ts";

export interface LoopCall {
  readonly id: string;
  readonly tool: string;
  /** An object, or its JSON text. */
  readonly args?: unknown;
}

interface Marked {
  readonly text?: string | undefined;
  /** Set by the wrappers. Keep it with the message. */
  readonly sasy?: Mark | undefined;
}

export interface PromptMessage extends Marked {
  /** `user` is only for what a person wrote. `derive` makes `agent` messages. */
  readonly role: "system" | "user" | "agent";
}

export interface ModelReply {
  readonly text?: string | undefined;
  readonly toolCalls?: readonly LoopCall[] | undefined;
  /** What any tools that the provider ran gave the model. */
  readonly providerResults?: readonly { readonly tool: string; readonly value: unknown }[] | undefined;
}

export interface AssistantMessage extends Marked, ModelReply {
  readonly role: "assistant";
}

export interface ToolMessage<Value = unknown> extends Marked {
  readonly role: "tool";
  readonly callId: string;
  /** What the model should read: the value, the error or the denial. */
  readonly text: string;
  readonly status: "returned" | "failed" | "denied";
  readonly value?: Value;
  readonly decision?: Decision;
}

/** Plain JSON as far as sasy reads it, so a history can be saved and loaded. Other fields are left alone. */
export type LoopMessage = PromptMessage | AssistantMessage | ToolMessage;

export function replyEntry({ text, toolCalls, sasy }: Marked & ModelReply): ReplyEntry {
  const calls = (toolCalls ?? []).map(({ id, tool, args }) => ({ id, tool, args }));
  return { kind: "reply", text: text ?? "", calls, mark: markIn(sasy) };
}

export function entryOf(message: LoopMessage): Entry {
  const common = { text: message.text ?? "", mark: markIn(message.sasy) };
  switch (message.role) {
    case "system":
    case "user":
      return { kind: message.role, ...common };
    case "agent":
    case "assistant":
      return replyEntry(message);
    case "tool":
      return { kind: "result", callId: message.callId, failed: message.status !== "returned", ...common };
    default:
      throw new TypeError(`a message has the unknown role \`${(message as { role: unknown }).role}\``);
  }
}
