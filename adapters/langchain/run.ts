// LangChain gives summaries the roles of prompts, so only when a prompt appeared tells who wrote it.
import { randomUUID } from "node:crypto";
import { AIMessage, type BaseMessage, ToolMessage } from "@langchain/core/messages";
import type { Conversation } from "../core/conversation.ts";
import type { Entry } from "../core/entry.ts";
import { entryOf, handleOf } from "./messages.ts";

/** What an `invoke` began with. It lives in the agent's state, so it outlasts a checkpoint. */
export interface Run {
  /** The same for every run of a thread, whose state may hold anything that they saw. */
  readonly id: string;
  readonly conversation: string;
  /** Messages that have all of the run's input in their ancestry. */
  readonly cover: readonly string[];
  /** The place and ID of the input's last message. */
  readonly last?: { readonly index: number; readonly id: string | undefined };
}

/** No person writes during a run, so a prompt that it did not begin with was made from what it has seen. */
export function entryDuring(run: Run, message: BaseMessage): Entry {
  const entry = entryOf(message);
  if (entry.kind === "reply" || entry.kind === "result") return entry;
  const { text, mark } = entry;
  const made = { text, mark, handle: handleOf(message), sourceIds: run.cover, run: run.id };
  return entry.kind === "system" ? { kind: "system", ...made } : { kind: "derived", role: "agent", ...made };
}

/** Where a thread's new input begins. Once its history is rewritten, only the last message is surely input. */
function inputStart(messages: readonly BaseMessage[], { last }: Run): number {
  const isWhole =
    last !== undefined &&
    messages[last.index]?.id === last.id &&
    AIMessage.isInstance(messages[last.index + 1]);
  if (!isWhole) return messages.length - 1;
  return (
    messages.findLastIndex((message) => AIMessage.isInstance(message) || ToolMessage.isInstance(message)) + 1
  );
}

/** `saved` is the thread's previous run, whose hooks may have left messages that no model has been given. */
export async function beginRun(
  conversation: Conversation,
  messages: readonly BaseMessage[],
  saved: Run | undefined,
): Promise<Run> {
  const previous = saved?.conversation === conversation.id ? saved : undefined;
  const start = previous === undefined ? 0 : inputStart(messages, previous);
  const { cover } = await conversation.place(
    messages.map((message, index) =>
      previous && index < start ? entryDuring(previous, message) : entryOf(message),
    ),
  );
  const last = { index: messages.length - 1, id: messages.at(-1)?.id };
  return { id: previous?.id ?? randomUUID(), conversation: conversation.id, cover, last };
}
