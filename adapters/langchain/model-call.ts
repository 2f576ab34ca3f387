import { randomUUID } from "node:crypto";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import { Runnable } from "@langchain/core/runnables";
import type { Conversation } from "../core/conversation.ts";
import { replyEntry, withMark } from "./messages.ts";
import { providerResultsOf } from "./provider-results.ts";
import { entryDuring, type Run } from "./run.ts";

export interface Step {
  readonly conversation: Conversation;
  readonly run: Run;
  readonly agent: string | undefined;
}

interface ModelRequest {
  readonly messages: readonly BaseMessage[];
  readonly systemMessage: BaseMessage;
  readonly tools: readonly object[];
  readonly responseFormat?: unknown;
}

interface ToolDescription {
  readonly name?: string;
  readonly type?: string;
  readonly function?: { readonly name?: string };
}

function nameOf(tool: ToolDescription): string {
  return tool.name ?? tool.function?.name ?? tool.type ?? Object.keys(tool).join();
}

/** A bare function definition is run by middleware, and so passes through `wrapToolCall`. */
function runsAtProvider(tool: ToolDescription): boolean {
  return !Runnable.isRunnable(tool) && tool.type !== "function";
}

export async function callModel(
  { conversation, run, agent }: Step,
  request: ModelRequest,
  generate: () => AIMessage | Promise<AIMessage>,
): Promise<AIMessage> {
  for (const tool of request.tools.filter(runsAtProvider)) {
    conversation.monitor.requireAccepted(nameOf(tool), "the provider runs it");
  }
  const { systemMessage, messages } = request;
  const given = systemMessage.text === "" ? messages : [systemMessage, ...messages];
  const record = await conversation.prepare(given.map((message) => entryDuring(run, message)));

  const response = await generate();
  // With a `responseFormat` the handler gives the reply and the messages that LangChain made from it.
  const [message, ...made] = AIMessage.isInstance(response)
    ? [response]
    : (response as { messages: [AIMessage, ...BaseMessage[]] }).messages;
  for (const call of message.tool_calls ?? []) call.id ??= randomUUID();
  const { text, calls } = replyEntry(message);
  const providerResults = providerResultsOf(message);
  const asker = await record({ text, calls, agent, run: run.id, providerResults });
  withMark(message, asker.mark);

  for (const closing of made.filter((other) => AIMessage.isInstance(other))) {
    withMark(closing, await conversation.derive(closing.text, [asker]));
  }
  if (request.responseFormat !== undefined) {
    // LangChain answers the call that carries a structured response itself, and no tool hook hears of it.
    const tools = request.tools.map(nameOf);
    for (const call of calls.filter(({ tool }) => !tools.includes(tool))) {
      await conversation.dismiss({ ...call, asker, agent, run: run.id }, "");
    }
  }
  return response;
}
