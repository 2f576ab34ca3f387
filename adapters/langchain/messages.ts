import { AIMessage, type BaseMessage, ToolMessage } from "@langchain/core/messages";
import type { Reply } from "../core/conversation.ts";
import { type Entry, type Mark, markIn, type ReplyEntry } from "../core/entry.ts";
import { textOf } from "../core/text.ts";

export function withMark<Message extends BaseMessage>(message: Message, mark: Mark | undefined): Message {
  if (mark === undefined) return message;
  message.additional_kwargs = { ...message.additional_kwargs, sasy: mark };
  // A checkpoint saves only the fields that the constructor was given.
  message.lc_kwargs.additional_kwargs = message.additional_kwargs;
  return message;
}

/** LangChain takes any list of objects with a `type` for content blocks, so `text` alone could lose it. */
export function resultText({ content, text }: ToolMessage): string {
  if (typeof content === "string") return content;
  return content.length > 0 && content.every(({ type }) => type === "text") ? text : textOf(content);
}

export function replyEntry(message: AIMessage): ReplyEntry {
  const calls = (message.tool_calls ?? []).map(({ id = "", name, args }) => ({ id, tool: name, args }));
  return { kind: "reply", text: message.text, calls, mark: markIn(message.additional_kwargs.sasy) };
}

export function providerResultsOf({ contentBlocks }: AIMessage): Reply["providerResults"] {
  return contentBlocks
    .filter((block) => block.type === "server_tool_call")
    .map(({ id, name }) => ({
      tool: String(name),
      value: contentBlocks.find(
        (block) => block.type === "server_tool_call_result" && block.toolCallId === id,
      ),
    }));
}

/** A message as the application handed it to the agent. */
export function entryOf(message: BaseMessage): Entry {
  if (AIMessage.isInstance(message)) return replyEntry(message);
  const mark = markIn(message.additional_kwargs.sasy);
  if (ToolMessage.isInstance(message)) {
    const failed = message.status === "error";
    return { kind: "result", callId: message.tool_call_id, text: resultText(message), failed, mark };
  }
  const { type, text, id: handle } = message;
  if (type === "system") return { kind: "system", text, handle, mark };
  if (type === "human" && message.additional_kwargs.lc_source === undefined) {
    return { kind: "user", text, handle, mark };
  }
  return { kind: "derived", role: "agent", text, handle, mark, uncertain: true };
}
