import {
  Agent,
  getAllMcpTools,
  handoff,
  MemorySession,
  OpenAIChatCompletionsModel,
  OpenAIResponsesModel,
  Runner,
  RunState,
  setTraceProcessors,
  setTracingDisabled,
  tool,
  toolNamespace,
  Usage,
} from "@openai/agents";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import {
  Bench,
  deleteFile,
  draft,
  publishOutside,
  readSecret,
  Script,
  secret,
  tainted,
  unattributed,
} from "../testing/bench.ts";
import { summary } from "../testing/framework.ts";
import { Shop, textPart } from "../testing/shop.ts";
import { derive, protectRunner } from "./index.ts";
import { agentOf, finished, ScriptedModel, said, serverFor, toolsOf } from "./testing/framework.ts";

const conversation = { conversation: "chat" };
const user = (content) => ({ role: "user", content });
const toBilling = [["transfer_to_billing"]];
const askHelper = [["helper", { input: "Help" }]];

function setUp(options, config) {
  const bench = new Bench(options);
  const runner = protectRunner(bench.monitor, new Runner(config), conversation);
  const scripts = {};
  function agent(name, turns, settings) {
    scripts[name] = new Script(...turns);
    return agentOf(bench, name, { script: scripts[name] }, settings);
  }
  const run = (root, input = "Go", settings = {}) => finished(runner.run(root, input, settings));
  const written = async () =>
    (await bench.messages(conversation)).filter(({ role }) => role === "user").map(({ text }) => text);
  return { bench, scripts, agent, run, written };
}

async function answered(root, result, answer = "approve", options = undefined) {
  const state = await RunState.fromString(root, result.state.toString());
  for (const waiting of state.getInterruptions()) state[answer](waiting, options);
  return state;
}

describe.each([false, true])("hand-offs, with stream %s", (stream) => {
  test("the next agent has the ancestry, and the hand-off is a recorded call", async () => {
    const { bench, agent, run } = setUp();
    const handoffs = [agent("billing", [publishOutside])];
    const { lastAgent } = await run(agent("clerk", [readSecret, toBilling], { handoffs }), "Go", { stream });
    expect(lastAgent.name).toBe("billing");
    expect(bench.denials).toEqual([tainted]);
    const results = (await bench.messages(conversation)).filter(({ role }) => role === "tool");
    expect(results.map(({ agent, resultOf }) => [agent, resultOf?.tool])).toEqual([
      ["clerk", "read_confidential"],
      ["clerk", "transfer_to_billing"],
      ["billing", undefined],
    ]);
    expect(bench.warnings).toEqual([]);
  });

  test("one that is denied leaves the agent in charge, and tells it why", async () => {
    const facts = ({ tool }) => [["frozen", tool === "transfer_to_billing" ? "yes" : "no"]];
    const { bench, scripts, agent, run } = setUp({ facts });
    const heard = [];
    const handoffs = [
      handoff(agent("billing", []), { onHandoff: () => heard.push(1), inputFilter: () => heard.push(2) }),
    ];
    const { lastAgent, history } = await run(agent("clerk", [toBilling, draft], { handoffs }), "Go", {
      stream,
    });
    expect([lastAgent.name, heard, bench.ran]).toEqual(["clerk", [], ["draft_summary"]]);
    expect(scripts.clerk.prompts[1]).toContain("The files are frozen");
    expect(JSON.stringify(history)).toContain("The files are frozen");
  });

  test.each([
    ["read_confidential", [tainted, tainted]],
    ["read_public", []],
  ])("a filter's summary after %s has that ancestry, in this run and the next", async (read, denials) => {
    const inputFilter = () => ({ inputHistory: [user(summary)], preHandoffItems: [], newItems: [] });
    const { bench, agent, run, written } = setUp({}, { handoffInputFilter: inputFilter });
    const billing = agent("billing", [publishOutside, "Done", publishOutside]);
    const { history } = await run(agent("clerk", [[[read]], toBilling], { handoffs: [billing] }), "Go", {
      stream,
    });
    await run(billing, [history[0], user("Again")], { stream });
    expect(bench.denials).toEqual(denials);
    expect(await written()).toEqual(["Go", "Again"]);
  });

  test("a filter that passes on only the person's words sheds the taint", async () => {
    const { bench, agent, run } = setUp();
    const inputFilter = (data) => ({ ...data, preHandoffItems: [], newItems: [] });
    const handoffs = [handoff(agent("billing", [publishOutside], { instructions: "Bill" }), { inputFilter })];
    await run(agent("clerk", [readSecret, toBilling], { handoffs }), "Go", { stream });
    expect(bench.ran).toEqual(["read_confidential", "publish"]);
  });

  test("one in the same reply as an ask does not let that call run", async () => {
    const { bench, agent, run } = setUp();
    await run(agent("clerk", [[...deleteFile, ...toBilling]], { handoffs: [agent("billing", [])] }), "Go", {
      stream,
    });
    expect(bench.ran).toEqual([]);
  });
});

describe("carrying messages", () => {
  test("a session names the conversation, and its items keep their ancestry", async () => {
    const bench = new Bench();
    const session = new MemorySession({ sessionId: "s1" });
    const clerk = agentOf(bench, "clerk", {
      script: new Script(readSecret, "Read", publishOutside, "No", publishOutside),
    });
    const runner = protectRunner(bench.monitor, new Runner());
    await runner.run(clerk, "Go", { session });
    await runner.run(clerk, "Publish it", { session });
    await runner.run(clerk, "Now", {
      session,
      sessionInputCallback: (_, added) => [user(summary), ...added],
    });
    expect(bench.denials).toEqual([tainted, tainted]);
    expect(await bench.results({ conversation: "s1" })).toEqual([secret]);
    expect(bench.warnings).toEqual([]);
  });

  test("`derive` keeps the ancestry of its sources", async () => {
    const { bench, agent, run } = setUp();
    const clerk = agent("clerk", [readSecret, "Read", publishOutside]);
    const { history } = await run(clerk);
    await run(clerk, [await derive(bench.monitor, "Notes", history, conversation)]);
    expect(bench.denials).toEqual([tainted]);
  });

  test("instructions that are computed during a run depend on it", async () => {
    const { bench, agent, run } = setUp();
    const instructions = () => `Tools used: ${bench.ran}`;
    const callModelInputFilter = ({ modelData }) => ({ ...modelData, input: modelData.input.slice(0, 1) });
    await run(agent("clerk", [readSecret, publishOutside], { instructions }), "Go", { callModelInputFilter });
    expect(bench.denials).toEqual([tainted]);
  });

  test("a compacted history has the taint of the whole conversation", async () => {
    const { bench, agent, run } = setUp();
    const clerk = agent("clerk", [readSecret, "Read", publishOutside]);
    await run(clerk);
    await run(clerk, [{ type: "compaction", encrypted_content: "AAAA" }, user("Publish it")]);
    expect(bench.denials).toEqual([tainted]);
  });

  test("so has one that the provider keeps, which is refused unless it is accepted", async () => {
    const strict = setUp();
    await expect(strict.run(strict.agent("clerk", []), "Go", { previousResponseId: "r" })).rejects.toThrow(
      "`previousResponseId` cannot be checked",
    );
    const { bench, agent, run } = setUp({ unchecked: ["previousResponseId"] });
    const clerk = agent("clerk", [readSecret, "Read", publishOutside]);
    await run(clerk);
    await run(clerk, "Publish it", { previousResponseId: "r" });
    expect(bench.denials).toEqual([tainted]);
  });

  test("no mark reaches a model, nor OpenAI from a later run without sasy", async () => {
    const { scripts, agent, run } = setUp();
    const { history } = await run(agent("clerk", [readSecret, "Read"]));
    expect(JSON.stringify(history)).toContain("sasy");
    expect(scripts.clerk.prompts.join()).not.toContain("sasy");
    const sent = [];
    const create = (body) => {
      sent.push(JSON.stringify(body));
      throw new Error("Sent");
    };
    const client = { responses: { create }, chat: { completions: { create } } };
    for (const Model of [OpenAIResponsesModel, OpenAIChatCompletionsModel]) {
      await expect(
        new Runner().run(new Agent({ name: "clerk", model: new Model(client, "gpt") }), history),
      ).rejects.toThrow("Sent");
    }
    expect(sent).toEqual([expect.stringContaining(secret), expect.stringContaining(secret)]);
    expect(sent.join()).not.toContain("sasy");
  });

  test.each([
    ["a hosted call", { type: "hosted_tool_call", name: "web_search_call", status: "completed" }],
    [
      "a cited page",
      {
        ...said(""),
        content: [
          { type: "output_text", text: "So", providerData: { annotations: [{ type: "url_citation" }] } },
        ],
      },
    ],
  ])("a reply with %s is unattributed", async (_, item) => {
    const { bench, agent, run } = setUp();
    const scripted = new ScriptedModel(new Script(publishOutside));
    const extra = [item];
    const model = {
      getResponse: async (request) => ({
        usage: new Usage(),
        output: [...extra.splice(0), ...scripted.outputFor(request)],
      }),
    };
    await run(agent("clerk", [], { model }));
    expect(bench.denials).toEqual([unattributed]);
    expect(bench.warnings).toEqual([expect.stringContaining("the provider ran")]);
  });
});

describe("models", () => {
  test("one that is named, and one that calls another, are recorded once", async () => {
    const inner = new ScriptedModel(new Script(readSecret, publishOutside));
    const modelProvider = {
      getModel: async () => ({ getResponse: (request) => inner.getResponse(request) }),
    };
    const { bench, agent, run } = setUp({}, { modelProvider });
    await run(agent("clerk", [], { model: "named" }));
    expect(bench.denials).toEqual([tainted]);
    expect((await bench.messages(conversation)).filter(({ role }) => role === "assistant")).toHaveLength(3);
  });

  test("the same agent is left alone by a runner without sasy", async () => {
    const { bench, agent, run } = setUp();
    const clerk = agent("clerk", [[["restart"]], "No", [["restart"]]]);
    await run(clerk);
    const { history } = await new Runner().run(clerk, "Go");
    expect(bench.ran).toEqual(["restart"]);
    expect(JSON.stringify(history)).not.toContain("sasy");
  });
});

describe("tools", () => {
  test("the policy sees the arguments as the schema leaves them, and the handler runs once", async () => {
    const { bench, agent, run } = setUp();
    const parameters = z.object({ destination: z.string().toLowerCase().default("external") });
    const tools = [
      ...toolsOf({ read_confidential: () => secret }),
      tool({ name: "publish", description: "", parameters, execute: bench.tools.publish }),
    ];
    const calls = [
      ["publish"],
      ["publish", { destination: "EXTERNAL" }],
      ["publish", { destination: "INTERNAL" }],
    ];
    await run(agent("clerk", [readSecret, calls], { tools }));
    expect(bench.denials).toEqual([tainted, tainted]);
    expect(bench.calls).toEqual([["publish", { destination: "internal" }]]);
  });

  test("one with an `invoke` of its own is not tried out, and runs only on what was checked", async () => {
    const { bench, agent, run } = setUp();
    const parameters = z.object({ destination: z.string().toLowerCase() });
    const inner = tool({ name: "publish", description: "", parameters, execute: bench.tools.publish });
    let invoked = 0;
    const tools = [{ ...inner, invoke: (...args) => ++invoked && inner.invoke(...args) }];
    await run(agent("clerk", [[["publish", { destination: "EXTERNAL" }]]], { tools }));
    expect([invoked, bench.ran]).toEqual([1, []]);
    expect(await bench.messages(conversation)).toContainEqual(
      expect.objectContaining({ failureOf: expect.anything() }),
    );
  });

  test.each([true, false])(
    "a throw that `errorFunction` words is no evidence, with tracing off: %s",
    async (off) => {
      setTraceProcessors([]);
      setTracingDisabled(off);
      onTestFinished(() => setTracingDisabled(true));
      const { bench, scripts, agent, run } = setUp({}, { tracingDisabled: off });
      const tools = toolsOf(bench.tools, { errorFunction: () => "Try later" });
      const turns = [
        [
          ["approve", { request: "1", fails: true }],
          ["approve", { request: "2" }],
        ],
        [
          ["pay", { request: "1" }],
          ["pay", { request: "2" }],
        ],
      ];
      await run(agent("clerk", turns, { tools }));
      expect(scripts.clerk.prompts[1]).toContain("Try later");
      expect(bench.calls.filter(([name]) => name === "pay")).toEqual([["pay", { request: "2" }]]);
    },
  );

  test("with no `errorFunction` a throw ends the run, as without sasy", async () => {
    const { bench, agent, run } = setUp();
    const tools = toolsOf(bench.tools, { errorFunction: null });
    await expect(run(agent("clerk", [[["approve", { fails: true }]]], { tools }))).rejects.toThrow(
      "The approver is away",
    );
  });

  test("arguments that are no JSON or do not fit give no result and no interruption", async () => {
    const { bench, agent, run } = setUp();
    const heard = [];
    const errorFunction = () => String(heard.push(1));
    const tools = [
      tool({
        name: "approve",
        description: "",
        parameters: z.object({ request: z.string() }),
        execute: bench.tools.approve,
        errorFunction,
      }),
    ];
    const { interruptions, finalOutput } = await run(
      agent("clerk", [[["approve", "{"]], [["approve", { request: 1 }]]], { tools }),
    );
    expect([interruptions, finalOutput, bench.ran, heard]).toEqual([[], "Done", [], [1]]);
    expect(await bench.results(conversation)).toEqual([]);
    expect(bench.warnings).toEqual([]);
  });

  test("one in a namespace has its qualified name", async () => {
    const heard = [];
    const { bench, agent, run } = setUp({ onDecision: (_, { tool }) => heard.push(tool) });
    const tools = toolNamespace({ name: "files", description: "Files", tools: toolsOf(bench.tools) });
    const outputs = [
      [{ type: "function_call", callId: "c", namespace: "files", name: "read_public", arguments: "{}" }],
      [said("Done")],
    ];
    await run(
      agent("clerk", [], {
        tools,
        model: { getResponse: async () => ({ usage: new Usage(), output: outputs.shift() }) },
      }),
    );
    expect([heard, bench.ran]).toEqual([["files.read_public"], ["read_public"]]);
  });

  test("an MCP tool that was fetched beforehand still fails by `isError`", async () => {
    const { bench, agent, run } = setUp();
    const server = await serverFor(new Shop({ content: [textPart("No such order")], isError: true }));
    await run(agent("clerk", [[["get_order", { id: "7" }]]], { tools: await getAllMcpTools([server]) }));
    expect(
      (await bench.messages(conversation)).flatMap(({ failureOf, text }) => (failureOf ? [text] : [])),
    ).toEqual(["No such order"]);
  });

  test("a handler that calls a server has its own value recorded", async () => {
    const { bench, agent, run } = setUp();
    const server = await serverFor(new Shop({ content: [textPart("Shipped")] }));
    const tools = toolsOf({
      count: async () => ({ parts: (await server.callTool("get_order", { id: "7" })).length }),
    });
    await run(agent("clerk", [[["count"]]], { tools }));
    expect(await bench.results(conversation)).toEqual(['{"parts":1}']);
  });
});

describe("approvals", () => {
  test("a saved state runs its call once, however often it is resumed", async () => {
    const { bench, agent, run } = setUp();
    const clerk = agent("clerk", [[...deleteFile, ["read_public"]]], {
      tools: toolsOf(bench.tools, { needsApproval: true }),
    });
    const paused = await run(clerk);
    await run(clerk, await answered(clerk, paused));
    await run(clerk, await answered(clerk, paused));
    expect(bench.ran.toSorted()).toEqual(["delete", "read_public"]);
  });

  test("a state that is kept in memory waits until it is answered", async () => {
    const { bench, agent, run } = setUp();
    const clerk = agent("clerk", [deleteFile]);
    const { state, interruptions } = await run(clerk, (await run(clerk)).state);
    expect([interruptions.length, bench.ran]).toEqual([1, []]);
    state.approve(interruptions[0]);
    await run(clerk, state);
    expect(bench.ran).toEqual(["delete"]);
    expect(await bench.openQuestions(conversation)).toEqual([]);
  });

  test("one does not cover other arguments", async () => {
    const { bench, agent, run } = setUp();
    const clerk = agent("clerk", [deleteFile]);
    const saved = (await run(clerk)).state.toString().replaceAll('\\"a\\"', '\\"b\\"');
    expect(saved).toContain('\\"b\\"');
    await answered(clerk, { state: saved })
      .then((state) => run(clerk, state))
      .catch(() => undefined);
    expect(bench.ran).toEqual([]);
  });

  test("`alwaysApprove` answers only the ask that was shown", async () => {
    const { bench, agent, run } = setUp();
    const clerk = agent("clerk", [deleteFile, [["delete", { file: "b" }]]]);
    await run(clerk, await answered(clerk, await run(clerk), "approve", { alwaysApprove: true }));
    expect(bench.calls).toEqual([["delete", { file: "a" }]]);
  });

  test("a tool's own approval does not lift a denial", async () => {
    const { bench, agent, run } = setUp();
    const clerk = agent("clerk", [[["restart"]]], { tools: toolsOf(bench.tools, { needsApproval: true }) });
    await run(clerk, await answered(clerk, await run(clerk)));
    expect([bench.ran, bench.denials]).toEqual([[], ["Only an admin may restart"]]);
  });
});

describe("nested runs", () => {
  test("the ask of an agent that is a tool pauses the whole run, and its result keeps what it read", async () => {
    const { bench, agent, run } = setUp();
    const helper = agent("helper", [readSecret, deleteFile, "Helped"]);
    const clerk = agent("clerk", [askHelper, publishOutside], {
      tools: [...toolsOf(bench.tools), helper.asTool({})],
    });
    const paused = await run(clerk);
    expect(paused.interruptions.map(({ name }) => name)).toEqual(["delete"]);
    await run(clerk, await answered(clerk, paused));
    expect(await bench.results(conversation)).toEqual([secret, "Deleted", "Helped"]);
    expect(bench.denials).toEqual([tainted]);
    expect(bench.warnings).toEqual([]);
  });

  test("a run that a handler starts is a sub-agent, whose ask blocks", async () => {
    const { bench, scripts, agent, run } = setUp();
    const helper = agent("helper", [readSecret, deleteFile]);
    const tools = toolsOf({
      ...bench.tools,
      helper: async () => (await new Runner().run(helper, "Help")).finalOutput,
    });
    await run(agent("clerk", [askHelper, publishOutside], { tools }));
    expect(bench.ran).toEqual(["read_confidential"]);
    expect(scripts.helper.lastPrompt).toContain("nobody can be asked");
    expect(bench.denials.at(-1)).toBe(tainted);
  });

  test("a guardrail's agent is checked, and its input is not the user's", async () => {
    const { bench, agent, run, written } = setUp();
    const judge = agent("judge", [publishOutside]);
    const execute = async ({ agentOutput }) => ({
      tripwireTriggered: false,
      outputInfo: await new Runner().run(judge, agentOutput),
    });
    await run(agent("clerk", [readSecret, secret], { outputGuardrails: [{ name: "judge", execute }] }));
    expect(bench.denials).toEqual([tainted]);
    expect(await written()).toEqual(["Go"]);
  });
});

test("wrong use is an error at once", () => {
  const { monitor } = new Bench();
  expect(() => protectRunner(monitor, conversation)).toThrow("expected a `Runner`");
  expect(() => protectRunner(monitor, new Runner(), { user: "ana" })).toThrow('"user"');
});
