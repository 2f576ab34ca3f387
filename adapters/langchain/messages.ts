import { AIMessage, type BaseMessage, ToolMessage } from "@langchain/core/messages";
import { type Entry, type Mark, markIn, type ReplyEntry } from "../core/entry.ts";
import { digest } from "../core/text.ts";
import { readToolMessage, wholeText } from "./results.ts";

/** That of a UUID. */
const longestToken = 36;

export function withMark<Message extends BaseMessage>(message: Message, mark: Mark | undefined): Message {
  if (mark === undefined) return message;
  message.additional_kwargs = { ...message.additional_kwargs, sasy: mark };
  // A checkpoint saves only the fields that the constructor was given.
  message.lc_kwargs.additional_kwargs = message.additional_kwargs;
  return message;
}

/** `mergeMessageRuns` joins the strings of two marks, which leaves a token longer than any that is given out. */
export function markOf({ additional_kwargs: { sasy } }: BaseMessage): Mark | undefined {
  const mark = markIn(sasy);
  return mark !== undefined && mark.token.length <= longestToken ? mark : undefined;
}

export function replyEntry(message: AIMessage): ReplyEntry {
  const calls = (message.tool_calls ?? []).map(({ id = "", name, args }) => ({ id, tool: name, args }));
  return { kind: "reply", text: message.text, calls, mark: markOf(message) };
}

/** The record holds only text, so a prompt's name must tell its pictures and files apart. */
export function handleOf({ id, content }: BaseMessage): string | undefined {
  const media = typeof content === "string" ? [] : content.filter(({ type }) => type !== "text");
  return media.length === 0 ? id : digest(id, media);
}

/** A message as the application handed it to the agent. */
export function entryOf(message: BaseMessage): Entry {
  if (AIMessage.isInstance(message)) return replyEntry(message);
  const mark = markOf(message);
  if (ToolMessage.isInstance(message)) {
    const { text, failed } = readToolMessage(message);
    return {
      kind: "result",
      callId: message.tool_call_id,
      text,
      wholeText: wholeText(message),
      failed,
      mark,
    };
  }
  const { type, text } = message;
  const handle = handleOf(message);
  const { lc_source, sasy } = message.additional_kwargs;
  if (type === "system" && (sasy === undefined || mark !== undefined))
    return { kind: "system", text, handle, mark };
  if (type === "human" && lc_source === undefined && sasy === undefined) {
    return { kind: "user", text, handle };
  }
  return {
    kind: "derived",
    role: type === "system" ? "system" : "agent",
    text,
    handle,
    mark,
    uncertain: true,
  };
}

/** What says which conversation a history is from: a mark, or the label on a prompt that a hook made. */
export function originsOf(messages: readonly BaseMessage[]): Entry[] {
  return messages.map((message) => {
    const { sasy } = message.additional_kwargs;
    const label =
      typeof sasy === "object" && sasy !== null && !("token" in sasy)
        ? markIn({ ...sasy, token: "" })
        : undefined;
    return { kind: "user", text: "", mark: markOf(message) ?? label };
  });
}
