import { createMCPClient } from "@ai-sdk/mcp";
import { generateText, type ModelMessage, simulateReadableStream, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";
import type { Bench, Handlers, Script } from "../../testing/bench.ts";
import { type AgentPlan, type Framework, summary } from "../../testing/framework.ts";
import { type Caller, protect } from "../index.ts";

export const ending = {
  finishReason: { unified: "stop", raw: undefined },
  usage: { inputTokens: {}, outputTokens: {} },
};

export function scriptedModel(script: Script) {
  function next(prompt: unknown) {
    const { text, calls } = script.next(prompt);
    const parts = calls.map(({ id, tool, args }) => ({
      type: "tool-call",
      toolCallId: id,
      toolName: tool,
      input: JSON.stringify(args),
    }));
    return { text, calls: parts };
  }
  return new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const { text, calls } = next(prompt);
      return { ...ending, content: [{ type: "text", text }, ...calls], warnings: [] };
    },
    async doStream({ prompt }) {
      const { text, calls } = next(prompt);
      const chunks = [
        { type: "text-start", id: "0" },
        ...[...text].map((delta) => ({ type: "text-delta", id: "0", delta })),
        { type: "text-end", id: "0" },
        ...calls,
        { type: "finish", ...ending },
      ];
      return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
    },
  });
}

export function toolsOf(handlers: Handlers) {
  return Object.fromEntries(
    Object.entries(handlers).map(([name, handler]) => [
      name,
      tool({ inputSchema: z.looseObject({}), execute: (args) => handler(args) }),
    ]),
  );
}

export function approvalsFor(messages: ModelMessage[], approved: boolean) {
  const { content } = messages.findLast(({ role }) => role === "assistant");
  return content
    .filter(({ type }) => type === "tool-approval-request")
    .map(({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved }));
}

/** In version 7, `response.messages` has only the last step. */
export async function addedBy(result) {
  return (await result.responseMessages) ?? (await result.response).messages;
}

const search = { type: "provider", id: "scripted.search", args: {}, inputSchema: z.object({}) };

function shown(messages: ModelMessage[], history: AgentPlan["history"]): ModelMessage[] {
  if (history === "trimmed") return messages.slice(-2);
  const lastTurn = messages.findLastIndex(({ role }) => role === "user");
  if (history === undefined || lastTurn === 0) return messages;
  return [{ role: "user", content: summary }, ...messages.slice(lastTurn)];
}

async function runAgent(
  bench: Bench,
  plan: AgentPlan,
  caller: Caller,
  messages: ModelMessage[],
  streamed: boolean,
) {
  const handlers = { ...bench.tools };
  for (const [name, script] of Object.entries(plan.subAgents ?? {})) {
    handlers[name] = async ({ request }) =>
      (await runAgent(bench, { script }, {}, [{ role: "user", content: String(request) }], streamed)).text;
  }
  const mcp = plan.mcp && (await createMCPClient({ transport: await plan.mcp.transport() }));
  const tools = { ...toolsOf(handlers), ...(await mcp?.tools()), ...(plan.search && { search }) };
  const settings = {
    ...protect(bench.monitor, { ...caller, model: scriptedModel(plan.script), tools }),
    system: "Be brief",
    messages,
    abortSignal: plan.signal,
    stopWhen: stepCountIs(20),
    prepareStep: (step) => ({ messages: shown(step.messages, plan.history) }),
  };
  const result = streamed
    ? streamText({ ...settings, onError: () => undefined })
    : await generateText(settings);
  for await (const part of result.fullStream ?? []) if (part.type === "error") throw part.error;
  return { text: await result.text, added: await addedBy(result) };
}

export const vercelAi: Framework = {
  pauses: true,
  streams: true,
  providerTool: "search",
  chat(bench, streamed) {
    let saved = "[]";
    return async (input, plan, caller) => {
      const messages = JSON.parse(saved);
      if (typeof input === "string") messages.push({ role: "user", content: input });
      else messages.push({ role: "tool", content: approvalsFor(messages, input.approved) });
      const { added } = await runAgent(bench, plan, caller, messages, streamed);
      saved = JSON.stringify([...messages, ...added]);
      return approvalsFor(added, true).length > 0;
    };
  },
};
