// A CommonJS application loads other copies of a framework's classes than the adapter does.
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { z } from "zod";
import { sasyPlugin } from "./adk/index.ts";
import * as adk from "./adk/testing/framework.ts";
import { sasyMiddleware } from "./langchain/index.ts";
import * as langchain from "./langchain/testing/framework.ts";
import { protectRunner } from "./openai-agents/index.ts";
import * as openAi from "./openai-agents/testing/framework.ts";
import { Bench, publishOutside, readSecret, Script, tainted } from "./testing/bench.ts";

const require = createRequire(import.meta.url);

test("ADK follows an `AgentTool` and a handler's own runner", async () => {
  const { AgentTool, InMemoryRunner, LlmAgent } = require("@google/adk");
  const bench = new Bench();
  const agent = (name, turns, tools = adk.toolsOf(bench.tools)) =>
    new LlmAgent({ name, model: new adk.ScriptedModel(new Script(...turns)), tools });
  async function run(settings) {
    for await (const _ of new InMemoryRunner(settings).runEphemeral({
      userId: "ana",
      newMessage: { parts: [{ text: "Go" }] },
    }));
  }
  const tools = [
    ...adk.toolsOf({ read: () => run({ agent: agent("reader", [readSecret]) }) }),
    new AgentTool({ agent: agent("writer", [publishOutside]) }),
  ];
  await run({
    agent: agent("clerk", [[["read"]], [["writer", { request: "Write" }]]], tools),
    plugins: [sasyPlugin(bench.monitor)],
  });
  expect([bench.ran, bench.denials]).toEqual([["read_confidential"], [tainted]]);
});

test("LangChain sees a summary that `beforeAgent` makes", async () => {
  const { createAgent, createMiddleware, HumanMessage } = require("langchain");
  const { RemoveMessage } = require("@langchain/core/messages");
  const bench = new Bench();
  const beforeAgent = ({ messages }) =>
    messages.length > 1
      ? { messages: [...messages.map(({ id }) => new RemoveMessage({ id })), new HumanMessage("Notes")] }
      : undefined;
  const agent = createAgent({
    model: new langchain.ScriptedModel(new Script(readSecret, "Read", publishOutside)),
    tools: langchain.toolsOf(bench.tools),
    middleware: [createMiddleware({ name: "other", beforeAgent }), sasyMiddleware(bench.monitor)],
  });
  await agent.invoke({ messages: (await agent.invoke({ messages: "Go" })).messages });
  expect(bench.denials).toEqual([tainted]);
});

test("the OpenAI Agents SDK's parsed arguments and failures are seen, in a nested agent too", async () => {
  const { Agent, Runner, setTracingDisabled, tool } = require("@openai/agents");
  setTracingDisabled(true);
  const bench = new Bench();
  const parameters = z.object({ request: z.string().trim(), fails: z.boolean().default(false) });
  const tools = ["approve", "pay"].map((name) =>
    tool({ name, description: name, parameters, execute: bench.tools[name] }),
  );
  const turns = [
    [
      ["approve", { request: "1", fails: true }],
      ["approve", { request: " 2" }],
    ],
    [
      ["pay", { request: "1" }],
      ["pay", { request: "2" }],
    ],
  ];
  const helper = new Agent({ name: "helper", model: new openAi.ScriptedModel(new Script(...turns)), tools });
  const model = new openAi.ScriptedModel(new Script([["helper", { input: "Pay" }]]));
  await protectRunner(bench.monitor, new Runner()).run(
    new Agent({ name: "clerk", model, tools: [helper.asTool({})] }),
    "Go",
  );
  expect(bench.calls.flatMap(([name, { request }]) => (name === "pay" ? [request] : []))).toEqual(["2"]);
});
