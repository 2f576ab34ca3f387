import {
  Agent,
  MCPServerStreamableHttp,
  Runner,
  RunState,
  setTracingDisabled,
  tool,
  Usage,
  webSearchTool,
} from "@openai/agents";
import { onTestFinished } from "vitest";
import type { Bench, Handlers, Script } from "../../testing/bench.ts";
import { type AgentPlan, type Framework, summary } from "../../testing/framework.ts";
import type { Shop } from "../../testing/shop.ts";
import { protectRunner } from "../index.ts";

setTracingDisabled(true);

export const said = (text: string) => ({
  type: "message",
  role: "assistant",
  status: "completed",
  content: [{ type: "output_text", text }],
});

export class ScriptedModel {
  readonly #script: Script;

  constructor(script: Script) {
    this.#script = script;
  }

  outputFor({ systemInstructions, input }) {
    const { text, calls } = this.#script.next([systemInstructions, input]);
    const items = calls.map(({ id, tool, args }) => ({
      type: "function_call",
      callId: id,
      name: tool,
      // An agent that is a tool takes an `input`.
      arguments:
        typeof args === "string"
          ? args
          : JSON.stringify(args.request === "Over to you" ? { input: args.request } : args),
    }));
    return text === "" ? items : [said(text)];
  }

  async getResponse(request) {
    return { usage: new Usage(), output: this.outputFor(request) };
  }

  async *getStreamedResponse(request) {
    const output = this.outputFor(request);
    for (const delta of output[0].content?.[0].text ?? "") yield { type: "output_text_delta", delta };
    const usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0 };
    yield { type: "response_done", response: { id: "response", usage, output } };
  }
}

export function toolsOf(handlers: Handlers, settings = {}) {
  const parameters = { type: "object", properties: {}, required: [], additionalProperties: true };
  return Object.entries(handlers).map(([name, handler]) =>
    tool({
      name,
      description: name,
      parameters,
      strict: false,
      execute: (args) => handler(args),
      // Later versions keep the message from the model unless told otherwise.
      errorFunction: (_, error) => error.message,
      ...settings,
    }),
  );
}

export async function serverFor(shop: Shop, settings = {}) {
  const server = new MCPServerStreamableHttp({
    name: "shop",
    url: "http://shop.invalid/",
    fetch: shop.fetch,
    ...settings,
  });
  await server.connect();
  onTestFinished(() => server.close());
  return server;
}

export function agentOf(bench: Bench, name: string, plan: AgentPlan, settings = {}) {
  const subAgents = Object.entries(plan.subAgents ?? {}).map(([name, script]) =>
    agentOf(bench, name, { script }).asTool({}),
  );
  return new Agent({
    name,
    instructions: "Be brief",
    model: new ScriptedModel(plan.script),
    tools: [...toolsOf(bench.tools), ...subAgents, ...(plan.search ? [webSearchTool()] : [])],
    ...settings,
  });
}

function shown(input, history: AgentPlan["history"]) {
  if (history === "trimmed") return input.slice(-2);
  const lastTurn = input.findLastIndex(({ role }) => role === "user");
  return lastTurn === 0 ? input : [{ role: "user", content: summary }, ...input.slice(lastTurn)];
}

export async function finished(started) {
  const result = await started;
  if (result.completed !== undefined) for await (const _ of result);
  await result.completed;
  return result;
}

export const openAiAgents: Framework = {
  pauses: true,
  streams: true,
  providerTool: "web_search",
  chat(bench, stream) {
    let saved = { history: "[]", state: "" };
    return async (given, plan, caller) => {
      const agent = agentOf(bench, "clerk", plan, {
        mcpServers: plan.mcp ? [await serverFor(plan.mcp)] : [],
      });
      let input = [...JSON.parse(saved.history), { role: "user", content: given }];
      if (typeof given !== "string") {
        input = await RunState.fromString(agent, saved.state);
        for (const waiting of input.getInterruptions()) input[given.approved ? "approve" : "reject"](waiting);
      }
      const callModelInputFilter =
        plan.history && (({ modelData }) => ({ ...modelData, input: shown(modelData.input, plan.history) }));
      const runner = protectRunner(bench.monitor, new Runner({ callModelInputFilter }), caller);
      const result = await finished(runner.run(agent, input, { stream, signal: plan.signal, maxTurns: 20 }));
      saved = { history: JSON.stringify(result.history), state: result.state.toString() };
      return result.interruptions.length > 0;
    };
  },
};
