import { jsonOrText } from "../core/arguments.ts";
import type { Conversation } from "../core/conversation.ts";
import type { Entry } from "../core/entry.ts";
import { type Monitor, PolicyMonitor } from "../core/monitor.ts";
import type { Caller } from "../core/options.ts";
import {
  type AssistantMessage,
  entryOf,
  type LoopCall,
  type LoopMessage,
  type ModelReply,
  type PromptMessage,
  replyEntry,
  type ToolMessage,
} from "./messages.ts";

export interface LoopOptions extends Caller {
  /** The `agent` of the replies and results. */
  readonly agent?: string | undefined;
}

export interface CallOptions {
  /** Once it aborts the handler is not called, whatever `onAsk` answers. */
  readonly signal?: AbortSignal | undefined;
}

export interface Loop {
  /** Wraps a model call: its reply is recorded as computed from all the messages given. */
  model<Reply extends ModelReply, Rest extends unknown[]>(
    generate: (messages: readonly LoopMessage[], ...rest: Rest) => Reply | Promise<Reply>,
  ): (messages: readonly LoopMessage[], ...rest: Rest) => Promise<Reply & AssistantMessage>;
  /** Wraps a handler. The wrapper takes a call and the reply that made it, and never throws for a denial. */
  tool<Args, Value>(
    name: string,
    handler: (args: Args) => Value | Promise<Value>,
  ): (call: LoopCall, reply: AssistantMessage, options?: CallOptions) => Promise<ToolMessage<Value>>;
  /** Records text that your code made from other messages, such as a summary. */
  derive(text: string, sources: readonly LoopMessage[]): Promise<PromptMessage>;
}

export function protectLoop(monitor: Monitor, options: LoopOptions = {}): Loop {
  const core = PolicyMonitor.of(monitor);
  const { agent, ...caller } = options;
  const enter = (history: readonly Entry[]): Conversation => core.conversation(caller, history);
  return {
    model:
      (generate) =>
      async (messages, ...rest) => {
        const history = messages.map(entryOf);
        const record = await enter(history).prepare(history);
        const reply = await generate(messages, ...rest);
        const { text, calls } = replyEntry(reply);
        const { mark } = await record({ text, calls, agent, providerResults: reply.providerResults });
        return { ...reply, role: "assistant", sasy: mark };
      },

    tool:
      <Args, Value>(name: string, handler: (args: Args) => Value | Promise<Value>) =>
      async (
        call: LoopCall,
        reply: AssistantMessage,
        { signal }: CallOptions = {},
      ): Promise<ToolMessage<Value>> => {
        if (call.tool !== name)
          throw new Error(`a call to \`${call.tool}\` was given to the tool \`${name}\``);
        const asker = replyEntry(reply);
        const outcome = await enter([asker]).runTool(
          { id: call.id, tool: name, args: jsonOrText(call.args), asker, agent },
          { run: (args) => handler(args as Args), signal },
        );
        const message = { role: "tool", callId: call.id, text: outcome.text, sasy: outcome.mark } as const;
        if (outcome.status === "denied") return { ...message, status: "denied", decision: outcome.decision };
        if (outcome.status !== "returned") return { ...message, status: "failed" };
        return { ...message, status: outcome.failed ? "failed" : "returned", value: outcome.value };
      },

    async derive(text: string, sources: readonly LoopMessage[]): Promise<PromptMessage> {
      const entries = sources.map(entryOf);
      return { role: "agent", text, sasy: await enter(entries).derive(text, entries) };
    },
  };
}
