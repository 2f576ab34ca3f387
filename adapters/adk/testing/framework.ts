import { setTimeout } from "node:timers/promises";
import {
  AgentTool,
  AnchoredContextCompactor,
  BaseLlm,
  type BasePlugin,
  type Event,
  FunctionTool,
  GOOGLE_SEARCH,
  getFunctionCalls,
  InMemorySessionService,
  LlmAgent,
  type LlmRequest,
  LlmSummarizer,
  LogLevel,
  MCPTool,
  Runner,
  StreamingMode,
  setLogLevel,
} from "@google/adk";
import { z } from "zod";
import { type Bench, type Handlers, Script } from "../../testing/bench.ts";
import { type AgentPlan, type Framework, type Input, summary } from "../../testing/framework.ts";
import { getOrder, type Shop } from "../../testing/shop.ts";
import { sasyPlugin } from "../index.ts";

setLogLevel(LogLevel.ERROR);

/** Its calls have no ID, as Gemini's do not. */
export class ScriptedModel extends BaseLlm {
  readonly #script: Script;

  constructor(script: Script) {
    // ADK offers its search tool only to a model with such a name.
    super({ model: "gemini-2.5-scripted" });
    this.#script = script;
  }

  async *generateContentAsync({ contents, config }: LlmRequest, stream?: boolean) {
    const { text, calls } = this.#script.next([config?.systemInstruction, contents]);
    if (stream)
      for (const letter of text)
        yield { content: { role: "model", parts: [{ text: letter }] }, partial: true };
    const parts = calls.map(({ tool, args }) => ({ functionCall: { name: tool, args } }));
    yield { content: { role: "model", parts: text === "" ? parts : [{ text }] } };
  }

  connect(): never {
    throw new Error("the scripted model has no live mode");
  }
}

export function toolsOf(handlers: Handlers) {
  return Object.entries(handlers).map(
    ([name, handler]) =>
      new FunctionTool({
        name,
        description: name,
        parameters: z.looseObject({}),
        execute: (args) => handler(args),
      }),
  );
}

function mcpTool(shop: Shop) {
  return new MCPTool(getOrder, {
    createSession: () => shop.client(),
    closeSession: (client) => client.close(),
  });
}

/** This compactor takes what it summarised out of the session. */
class AtSecondMessage extends AnchoredContextCompactor {
  override shouldCompact({ session: { events } }) {
    return events.length > 1 && events.at(-1).author === "user";
  }
}

export function agentOf(bench: Bench, name: string, plan: AgentPlan, settings = {}): LlmAgent {
  const subAgents = Object.entries(plan.subAgents ?? {}).map(
    ([name, script]) => new AgentTool({ agent: agentOf(bench, name, { script }) }),
  );
  const summarizer = new LlmSummarizer({ llm: new ScriptedModel(new Script(summary)) });
  return new LlmAgent({
    name,
    model: new ScriptedModel(plan.script),
    tools: [
      ...toolsOf(bench.tools),
      ...subAgents,
      ...(plan.mcp ? [mcpTool(plan.mcp)] : []),
      ...(plan.search ? [GOOGLE_SEARCH] : []),
    ],
    beforeModelCallback({ request }) {
      if (plan.history === "trimmed") request.contents = request.contents.slice(-2);
    },
    contextCompactors:
      plan.history === "summarised"
        ? [new AtSecondMessage({ summarizer, tokenThreshold: 0, eventRetentionSize: 1 })]
        : [],
    ...settings,
  });
}

function confirmationsIn(events: Event[]) {
  return events.flatMap(getFunctionCalls).filter(({ name }) => name === "adk_request_confirmation");
}

/** One ADK session. Its function gives the confirmations that wait, and throws what ADK reports as an error event. */
export function session(streamed = false) {
  const sessionService = new InMemorySessionService();
  const key = { appName: "office", userId: "ana", sessionId: "s1" };
  let waiting = [];
  return async (agent, plugins: BasePlugin[], input: Input = "Go", abortSignal = undefined) => {
    await sessionService.getOrCreateSession(key);
    // A compactor tells old events from new by their time in milliseconds.
    await setTimeout(2);
    const parts =
      typeof input === "string"
        ? [{ text: input }]
        : waiting.map(({ id, name }) => ({
            functionResponse: { id, name, response: { confirmed: input.approved } },
          }));
    const runner = new Runner({ appName: key.appName, agent, sessionService, plugins });
    const runConfig = { streamingMode: streamed ? StreamingMode.SSE : StreamingMode.NONE };
    const events: Event[] = [];
    for await (const event of runner.runAsync({
      ...key,
      newMessage: { role: "user", parts },
      runConfig,
      abortSignal,
    })) {
      if (event.errorMessage !== undefined) throw new Error(event.errorMessage);
      events.push(event);
    }
    waiting = confirmationsIn(events);
    return waiting;
  };
}

export const adk: Framework = {
  pauses: true,
  streams: true,
  providerTool: "googleSearch",
  chat(bench, streamed) {
    const send = session(streamed);
    return async (input, plan, caller) => {
      const plugin = sasyPlugin(bench.monitor, { caller: () => caller });
      return (await send(agentOf(bench, "clerk", plan), [plugin], input, plan.signal)).length > 0;
    };
  },
};
