import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, AIMessageChunk, type BaseMessage } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { Command, MemorySaver } from "@langchain/langgraph";
import { loadMcpTools } from "@langchain/mcp-adapters";
import { createAgent, createMiddleware, summarizationMiddleware, tool } from "langchain";
import { z } from "zod";
import { type Bench, type Handlers, Script } from "../../testing/bench.ts";
import { type AgentPlan, type Framework, summary } from "../../testing/framework.ts";
import { sasyMiddleware } from "../index.ts";

/** Its replies have no ID, as some providers' do not. */
export class ScriptedModel extends BaseChatModel {
  readonly #script: Script;

  constructor(script: Script) {
    super({});
    this.#script = script;
  }

  _llmType() {
    return "scripted";
  }

  override bindTools() {
    return this;
  }

  async _generate(messages: BaseMessage[]) {
    const { text, calls } = this.#script.next(messages);
    const tool_calls = calls.map(({ id, tool, args }) => ({ id, name: tool, args }));
    return { generations: [{ text, message: new AIMessage({ content: text, tool_calls }) }] };
  }

  override async *_streamResponseChunks(messages: BaseMessage[], _, run) {
    const { text, calls } = this.#script.next(messages);
    for (const letter of text) {
      yield new ChatGenerationChunk({ text: letter, message: new AIMessageChunk(letter) });
      await run?.handleLLMNewToken(letter);
    }
    for (const [index, { id, tool, args }] of calls.entries()) {
      const json = JSON.stringify(args);
      for (const chunk of [
        { index, id, name: tool, args: json.slice(0, 1) },
        { index, args: json.slice(1) },
      ]) {
        const message = new AIMessageChunk({ content: "", tool_call_chunks: [chunk] });
        yield new ChatGenerationChunk({ text: "", message });
      }
    }
  }
}

export function toolsOf(handlers: Handlers) {
  return Object.entries(handlers).map(([name, handler]) =>
    tool((args) => handler(args), { name, description: name, schema: z.looseObject({}) }),
  );
}

const trimming = createMiddleware({
  name: "trimming",
  wrapModelCall: (request, handler) => handler({ ...request, messages: request.messages.slice(-2) }),
});

function summarising() {
  const model = new ScriptedModel(new Script(summary));
  return summarizationMiddleware({ model, trigger: { messages: 5 }, keep: { messages: 1 } });
}

async function agentOf(bench: Bench, plan: AgentPlan, checkpointer?: MemorySaver) {
  const handlers = { ...bench.tools };
  for (const [name, script] of Object.entries(plan.subAgents ?? {})) {
    handlers[name] = async ({ request }) => {
      const { messages } = await (await agentOf(bench, { script })).invoke({ messages: String(request) });
      return messages.at(-1)?.text;
    };
  }
  return createAgent({
    model: new ScriptedModel(plan.script),
    systemPrompt: "Be brief",
    tools: [
      ...toolsOf(handlers),
      ...(plan.mcp ? await loadMcpTools("shop", await plan.mcp.client()) : []),
      ...(plan.search ? [{ type: "web_search" }] : []),
    ],
    middleware: [
      ...(plan.history === undefined ? [] : [plan.history === "trimmed" ? trimming : summarising()]),
      sasyMiddleware(bench.monitor, { caller: ({ user }) => user }),
    ],
    checkpointer,
  });
}

export const langchain: Framework = {
  pauses: true,
  streams: true,
  providerTool: "web_search",
  chat(bench, streamed) {
    const checkpointer = new MemorySaver();
    return async (input, plan, user) => {
      const agent = await agentOf(bench, plan, checkpointer);
      const config = { configurable: { thread_id: "thread", user }, signal: plan.signal };
      const waiting = async () =>
        (await agent.graph.getState(config)).tasks.flatMap(({ interrupts }) => interrupts);
      const request =
        typeof input === "string"
          ? { messages: input }
          : new Command({ resume: { question: (await waiting())[0].value.question, ...input } });
      if (streamed) for await (const _ of await agent.stream(request, { ...config, streamMode: "messages" }));
      else await agent.invoke(request, config);
      return (await waiting()).length > 0;
    };
  },
};
