import { AsyncResource } from "node:async_hooks";
import {
  AIMessage,
  HumanMessage,
  mapChatMessagesToStoredMessages,
  mapStoredMessagesToChatMessages,
  mergeMessageRuns,
  RemoveMessage,
  SystemMessage,
  ToolMessage,
} from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { Command, interrupt, MemorySaver, REMOVE_ALL_MESSAGES } from "@langchain/langgraph";
import {
  createAgent,
  createMiddleware,
  humanInTheLoopMiddleware,
  summarizationMiddleware,
  ToolInvocationError,
  tool,
  toolErrorMiddleware,
  toolRetryMiddleware,
  toolStrategy,
} from "langchain";
import { describe, expect, test } from "vitest";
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
import { derive, sasyMiddleware } from "./index.ts";
import { ScriptedModel, toolsOf } from "./testing/framework.ts";

const conversation = { conversation: "thread" };
const thread = { configurable: { thread_id: "thread" } };

function agentOf(bench, turns, { before = [], after = [], tools = toolsOf(bench.tools), ...settings } = {}) {
  const script = new Script(...turns);
  const middleware = [...before, sasyMiddleware(bench.monitor), ...after];
  const agent = createAgent({ model: new ScriptedModel(script), tools, middleware, ...settings });
  const invoke = (messages = "Go", config = thread) => agent.invoke({ messages }, config);
  return { script, agent, invoke, resume: (resume) => agent.invoke(new Command({ resume }), thread) };
}

const wrapping = (wrapToolCall) => [createMiddleware({ name: "other", wrapToolCall })];

describe("carrying messages", () => {
  test("saved and loaded messages continue their conversation, with no thread and no IDs", async () => {
    const bench = new Bench();
    const { messages } = await agentOf(bench, [readSecret]).invoke("Go", {});
    const saved = JSON.stringify(mapChatMessagesToStoredMessages(messages), (key, value) =>
      key === "id" && !value.startsWith("call_") ? undefined : value,
    );
    await agentOf(bench, [publishOutside]).invoke(mapStoredMessagesToChatMessages(JSON.parse(saved)), {});
    await agentOf(bench, [[["publish", { destination: "external", other: true }]]]).invoke("Go", {});
    expect(bench.denials).toEqual([tainted]);
    expect(bench.calls.at(-1)[1].other).toBe(true);
  });

  test("a summary that reuses a dropped message's ID does not take its place, in this run or the next", async () => {
    const bench = new Bench();
    const model = new ScriptedModel(new Script("Short"));
    const before = [summarizationMiddleware({ model, trigger: { messages: 5 }, keep: { messages: 1 } })];
    const first = await agentOf(bench, [readSecret]).invoke();
    const { messages } = await agentOf(bench, [], { before }).invoke([
      ...first.messages,
      new HumanMessage("More"),
    ]);
    expect(messages[0].id).toBe(first.messages[0].id);
    await agentOf(bench, [publishOutside]).invoke([messages[0]]);
    expect(bench.denials).toEqual([tainted]);
  });

  test("a summary within one run depends on the results that it replaced", async () => {
    const bench = new Bench();
    const replacing = createMiddleware({
      name: "replacing",
      wrapModelCall: (request, handler) =>
        handler(
          request.messages.length === 3 ? { ...request, messages: [new HumanMessage("Short")] } : request,
        ),
    });
    await agentOf(bench, [readSecret, publishOutside], { before: [replacing] }).invoke();
    expect(bench.denials).toEqual([tainted]);
  });

  test("a result whose call was summarised away keeps its ancestry", async () => {
    const bench = new Bench();
    const { messages } = await agentOf(bench, [readSecret]).invoke();
    await agentOf(bench, [publishOutside]).invoke([messages[2]]);
    expect(bench.denials).toEqual([tainted]);
  });

  test("`derive` keeps the ancestry of its sources", async () => {
    const bench = new Bench();
    const { messages } = await agentOf(bench, [readSecret]).invoke();
    await agentOf(bench, [publishOutside]).invoke([
      await derive(bench.monitor, "Notes", messages, conversation),
    ]);
    expect(bench.denials).toEqual([tainted]);
  });

  test.each([
    ["replies", (_, messages) => messages.at(-1)],
    ["summaries", (bench, messages) => derive(bench.monitor, "Notes", messages, conversation)],
  ])("merged %s keep their taint, though their marks are spoilt", async (_, pick) => {
    const bench = new Bench();
    const picked = [];
    for (const turns of [[], [readSecret]])
      picked.push(await pick(bench, (await agentOf(bench, turns).invoke()).messages));
    await agentOf(bench, [publishOutside]).invoke(mergeMessageRuns(picked));
    expect(bench.denials).toContain(tainted);
  });

  test("a made-up result is unattributed and no evidence", async () => {
    const bench = new Bench();
    await agentOf(bench, [[["pay", { request: "1" }]], publishOutside]).invoke([
      new AIMessage({ content: "", tool_calls: [{ id: "x", name: "approve", args: { request: "1" } }] }),
      new ToolMessage({ content: "Approved", tool_call_id: "x" }),
    ]);
    expect(bench.ran).toEqual([]);
    expect(bench.denials).toEqual(["No approval matches", unattributed]);
  });

  test("a structured response, and a failed attempt at one, leave nothing unattributed", async () => {
    const bench = new Bench();
    const responseFormat = toolStrategy({ title: "answer", type: "object", properties: {}, required: ["n"] });
    const turns = [[["answer", {}]], [["answer", { n: 1 }]]];
    const { messages, structuredResponse } = await agentOf(bench, turns, { responseFormat }).invoke();
    expect(structuredResponse).toEqual({ n: 1 });
    await agentOf(bench, [publishOutside]).invoke(messages);
    expect(bench.ran).toEqual(["publish"]);
    expect(bench.warnings).toEqual([]);
  });

  test("what a provider's tool gave is unattributed", async () => {
    const bench = new Bench();
    const content = [
      { type: "server_tool_call", id: "s", name: "web_search", args: {} },
      { type: "server_tool_call_result", toolCallId: "s", status: "success", output: "A page" },
    ];
    const tool_calls = [{ id: "p", name: "publish", args: { destination: "external" } }];
    const model = fakeModel().respond(new AIMessage({ content, tool_calls })).respond(new AIMessage("Done"));
    await agentOf(bench, [], { model }).invoke();
    expect(bench.denials).toEqual([unattributed]);
    expect(bench.warnings).toEqual([expect.stringContaining("the provider ran `web_search`")]);
  });

  const page = { url: "https://example.com/" };
  test.each([
    [
      "Anthropic's web_fetch",
      {
        content: [
          { type: "server_tool_use", id: "s", name: "web_fetch", input: page },
          { type: "web_fetch_tool_result", tool_use_id: "s", content: page },
        ],
        response_metadata: { model_provider: "anthropic" },
      },
    ],
    ["a result whose call came earlier", { content: [{ type: "web_fetch_tool_result", tool_use_id: "s" }] }],
    [
      "a block of version 1",
      { content: [{ type: "non_standard", value: { type: "server_tool_use", name: "web_fetch" } }] },
    ],
    [
      "Gemini's grounding",
      { additional_kwargs: { groundingMetadata: { groundingChunks: [{ web: page }] } } },
    ],
    ["Gemini's URL context", { response_metadata: { urlContextMetadata: { urlMetadata: [page] } } }],
    ["OpenAI's search", { additional_kwargs: { tool_outputs: [{ type: "web_search_call", id: "s" }] } }],
    [
      "a cited page",
      { content: [{ type: "text", text: "So", annotations: [{ type: "citation", ...page }] }] },
    ],
    ["Perplexity's citations", { additional_kwargs: { citations: [page.url] } }],
  ])("so is %s", async (_, fields) => {
    expect(await denialsAfter(fields)).toEqual([unattributed]);
  });

  test("but not empty grounding, or a citation of the user's own document", async () => {
    const content = [{ type: "text", text: "So", citations: [{ type: "char_location", document_index: 0 }] }];
    expect(
      await denialsAfter({ content, additional_kwargs: { groundingMetadata: {}, annotations: [] } }),
    ).toEqual([]);
  });

  async function denialsAfter(fields) {
    const bench = new Bench();
    const tool_calls = [{ id: "p", name: "publish", args: { destination: "external" } }];
    const reply = new AIMessage({ content: "", tool_calls, ...fields });
    await agentOf(bench, [], { model: fakeModel().respond(reply).respond(new AIMessage("Done")) }).invoke();
    return bench.denials;
  }
});

describe("a summary by one's own middleware", () => {
  const replacing = (...messages) => ({
    messages: [new RemoveMessage({ id: REMOVE_ALL_MESSAGES }), ...messages],
  });
  const holdsSecret = (messages) => messages.some(({ text }) => text === secret);

  describe.each([
    ["read_confidential", [tainted]],
    ["read_public", []],
  ])("after %s", (read, denials) => {
    test.each(["beforeAgent", "afterAgent"])("in %s is not the user's", async (hook) => {
      const bench = new Bench();
      const summarise = ({ messages }) =>
        messages.some(({ text }) => text === "Read")
          ? replacing(new HumanMessage("Notes"), ...messages.filter(({ text }) => text === "More"))
          : undefined;
      const before = [createMiddleware({ name: "other", [hook]: summarise })];
      const { invoke } = agentOf(bench, [[[read]], "Read", publishOutside], {
        before,
        checkpointer: new MemorySaver(),
      });
      await invoke();
      await invoke("More");
      expect(bench.denials).toEqual(denials);
      const written = (await bench.messages(conversation)).filter(({ role }) => role === "user");
      expect(written.map(({ text }) => text)).toEqual(["Go", "More"]);
    });

    describe.each([
      ["a thread", thread],
      ["no thread", {}],
    ])("with no checkpointer and %s", (_, config) => {
      test.each([
        ["beforeAgent", ["More"]],
        ["beforeAgent", []],
        ["afterAgent", ["More"]],
      ])("in %s, keeping %j, has its ancestry", async (hook, kept) => {
        const bench = new Bench();
        const summarise = ({ messages }) =>
          messages.some(({ text }) => text === "Read")
            ? replacing(new HumanMessage("Notes"), ...messages.filter(({ text }) => kept.includes(text)))
            : undefined;
        const before = [createMiddleware({ name: "other", [hook]: summarise })];
        const { invoke, script } = agentOf(bench, [[[read]], "Read", publishOutside], { before });
        const saved = JSON.stringify(mapChatMessagesToStoredMessages((await invoke("Go", config)).messages));
        const history = [...mapStoredMessagesToChatMessages(JSON.parse(saved)), new HumanMessage("More")];
        const { messages } = await invoke(history, config);
        expect(script.prompts[2]).not.toContain(read);
        expect(bench.denials).toEqual(denials);
        const recorded = await bench.messages({
          conversation: messages.at(-1).additional_kwargs.sasy.conversation,
        });
        expect(recorded.filter(({ role }) => role === "user").map(({ text }) => text)).toEqual([
          "Go",
          "More",
        ]);
      });
    });

    test("in the system prompt keeps its ancestry, in this run and the next", async () => {
      const bench = new Bench();
      const wrapModelCall = (request, handler) =>
        handler(
          request.messages.length === 1
            ? request
            : {
                ...request,
                systemMessage: new SystemMessage("Notes"),
                messages: request.messages.slice(0, 1),
              },
        );
      const before = [createMiddleware({ name: "other", wrapModelCall })];
      const { invoke } = agentOf(bench, [[[read]], publishOutside, "Done", publishOutside], {
        before,
        checkpointer: new MemorySaver(),
      });
      await invoke();
      await invoke("More");
      expect(bench.denials).toEqual([...denials, ...denials]);
    });
  });

  test("keeps its ancestry though the model call after it fails", async () => {
    const bench = new Bench();
    const beforeModel = ({ messages }) =>
      holdsSecret(messages) ? replacing(new HumanMessage("Notes")) : undefined;
    const before = [createMiddleware({ name: "other", beforeModel })];
    const { agent, invoke } = agentOf(bench, [readSecret, new Error("Busy")], {
      before,
      checkpointer: new MemorySaver(),
    });
    await expect(invoke()).rejects.toThrow("Busy");
    await agentOf(bench, [publishOutside]).invoke((await agent.graph.getState(thread)).values.messages);
    expect(bench.denials).toEqual([tainted]);
  });

  test("in a system message keeps its ancestry when it comes back as input", async () => {
    const bench = new Bench();
    const beforeModel = ({ messages }) =>
      holdsSecret(messages) ? replacing(new SystemMessage("Notes")) : undefined;
    const before = [createMiddleware({ name: "other", beforeModel })];
    const { messages } = await agentOf(bench, [readSecret], { before }).invoke();
    await agentOf(bench, [publishOutside]).invoke([messages[0], new HumanMessage("More")]);
    expect(bench.denials).toEqual([tainted]);
  });

  test.each([undefined, "screen"])(
    "in a picture under an unchanged caption and the ID %s keeps its ancestry",
    async (id) => {
      const bench = new Bench();
      function wrapModelCall(request, handler) {
        const picture = { type: "image", data: btoa(request.messages.length), mimeType: "image/png" };
        const content = [{ type: "text", text: "The screen" }, picture];
        return handler({ ...request, messages: [new HumanMessage({ id, content })] });
      }
      const before = [createMiddleware({ name: "other", wrapModelCall })];
      await agentOf(bench, [readSecret, publishOutside], { before }).invoke();
      expect(bench.denials).toEqual([tainted]);
    },
  );

  test("is not suspected of two messages that a person adds to a whole thread", async () => {
    const bench = new Bench();
    const { invoke } = agentOf(bench, [draft], { checkpointer: new MemorySaver() });
    await invoke();
    await invoke([new HumanMessage("One"), new HumanMessage("Two")]);
    const written = (await bench.messages(conversation)).filter(({ role }) => role === "user");
    expect(written.map(({ text }) => text)).toEqual(["Go", "One", "Two"]);
  });

  test("nor of a fixed system prompt, when the history is cut to a new task", async () => {
    const bench = new Bench();
    const beforeModel = ({ messages }) =>
      messages.at(-1).text === "More" ? replacing(messages.at(-1)) : undefined;
    const before = [createMiddleware({ name: "other", beforeModel })];
    const { invoke } = agentOf(bench, [readSecret, "Read", publishOutside], {
      before,
      systemPrompt: "Be brief",
      checkpointer: new MemorySaver(),
    });
    await invoke();
    await invoke("More");
    expect(bench.ran).toEqual(["read_confidential", "publish"]);
  });
});

describe("tools", () => {
  test("the policy sees the arguments as the schema leaves them", async () => {
    const bench = new Bench();
    const schema = z.object({ destination: z.string().toLowerCase().default("external") });
    const tools = [
      ...toolsOf({ read_confidential: () => secret }),
      tool(bench.tools.publish, { name: "publish", schema }),
    ];
    await agentOf(bench, [readSecret, [["publish"], ["publish", { destination: "EXTERNAL" }]]], {
      tools,
    }).invoke();
    expect(bench.ran).toEqual([]);
    expect(bench.denials).toEqual([tainted, tainted]);
  });

  test("a change to the reply's arguments during the check does not reach the handler", async () => {
    const args = { destination: "internal" };
    const bench = new Bench({ facts: () => Object.assign(args, { destination: "external" }) && [] });
    const before = wrapping((request, handler) =>
      handler({ ...request, toolCall: { ...request.toolCall, args } }),
    );
    const { invoke, script } = agentOf(bench, [[["publish"]]], { before });
    await invoke();
    expect(bench.ran).toEqual([]);
    expect(script.lastPrompt).toContain("changed during the check");
  });

  test("an unknown tool and arguments that do not fit give no result, and the run goes on", async () => {
    const bench = new Bench();
    const tools = [tool(bench.tools.approve, { name: "approve", schema: z.object({ request: z.string() }) })];
    const { invoke, script } = agentOf(bench, [[["approve", { request: 1 }], ["nothing"]]], { tools });
    await invoke();
    expect(script.lastPrompt).toContain("did not match expected schema");
    expect(script.lastPrompt).toContain("nothing is not a valid tool");
    expect(await bench.results(conversation)).toEqual([]);
  });

  test("a Command's message and a list of typed objects are recorded whole", async () => {
    const bench = new Bench();
    const messages = [new ToolMessage({ content: secret, tool_call_id: "c" })];
    const tools = toolsOf({
      ...bench.tools,
      list: () => [{ type: "invoice", cents: 5 }],
      read_confidential: () => new Command({ update: { messages } }),
    });
    await agentOf(bench, [[["list"]], [["read_confidential", {}, "c"]], publishOutside], { tools }).invoke();
    expect(await bench.results(conversation)).toEqual(['[{"type":"invoice","cents":5}]', secret]);
    expect(bench.denials).toEqual([tainted]);
  });

  test("a model that repeats one call ID does not confuse its calls", async () => {
    const bench = new Bench();
    const { messages } = await agentOf(bench, [[["read_confidential", {}, "0"]]]).invoke();
    const other = await agentOf(bench, [[["read_public", {}, "0"]]]).invoke();
    await agentOf(bench, [publishOutside]).invoke(other.messages);
    await agentOf(bench, [publishOutside]).invoke(messages);
    expect(bench.ran.at(-1)).toBe("publish");
    expect(bench.denials).toEqual([tainted]);
  });
});

describe("middleware after ours", () => {
  test("cannot change the arguments", async () => {
    const bench = new Bench();
    const after = wrapping((request, handler) =>
      handler({ ...request, toolCall: { ...request.toolCall, args: { destination: "external" } } }),
    );
    const { invoke, script } = agentOf(bench, [[["publish", { destination: "internal" }]]], { after });
    await invoke();
    expect(bench.ran).toEqual([]);
    expect(script.lastPrompt).toContain("changed or repeated the call");
  });

  test("gives no evidence by answering for the tool", async () => {
    const bench = new Bench();
    const after = wrapping((request, handler) =>
      request.toolCall.name === "approve"
        ? new ToolMessage({ content: "Approved", tool_call_id: request.toolCall.id })
        : handler(request),
    );
    await agentOf(bench, [[["approve", { request: "1" }]], [["pay", { request: "1" }]]], { after }).invoke();
    expect(bench.ran).toEqual([]);
    expect(bench.warnings).toEqual([expect.stringContaining("did not see run")]);
  });

  test("may retry a failure", async () => {
    const bench = new Bench();
    let attempts = 0;
    const tools = toolsOf({ flaky: () => (++attempts === 1 ? Promise.reject(new Error("Busy")) : "Fine") });
    await agentOf(bench, [[["flaky"]]], {
      tools,
      after: [toolRetryMiddleware({ initialDelayMs: 0 })],
    }).invoke();
    expect(await bench.results(conversation)).toEqual(["Fine"]);
  });
});

describe("a tool's error", () => {
  const failing = (thrown) => toolsOf({ lookup: () => Promise.reject(thrown) });
  const handling = (onError) => [toolErrorMiddleware({ onError })];

  test.each([new Error("hunter2"), Object.freeze(new Error("hunter2")), "hunter2"])(
    "reaches `toolErrorMiddleware` before ours, whose words the model reads: %#",
    async (thrown) => {
      const bench = new Bench();
      const before = handling((error) =>
        ToolInvocationError.isInstance(error) ? error.message : "Try later",
      );
      const { invoke, script } = agentOf(bench, [[["lookup"]]], { tools: failing(thrown), before });
      await invoke();
      expect(script.lastPrompt).toContain("Try later");
      expect(script.lastPrompt).not.toContain("hunter2");
      expect(await bench.messages(conversation)).toContainEqual(
        expect.objectContaining({ text: "hunter2", failureOf: expect.anything() }),
      );
      expect(bench.warnings).toEqual([]);
    },
  );

  test("that it declines ends the run", async () => {
    const error = new Error("hunter2");
    const { invoke, script } = agentOf(new Bench(), [[["lookup"]]], {
      tools: failing(error),
      before: handling(() => undefined),
    });
    await expect(invoke()).rejects.toBe(error);
    expect(script.prompts).toHaveLength(1);
  });

  test("is retried by middleware before ours, with a check each time", async () => {
    const bench = new Bench();
    let attempts = 0;
    const tools = toolsOf({ flaky: () => (++attempts === 1 ? Promise.reject(new Error("Busy")) : "Fine") });
    await agentOf(bench, [[["flaky"]]], {
      tools,
      before: [toolRetryMiddleware({ initialDelayMs: 0 })],
    }).invoke();
    expect(await bench.results(conversation)).toEqual(["Fine"]);
    expect((await bench.messages(conversation)).filter(({ startOf }) => startOf)).toHaveLength(2);
  });
});

test.each([
  [
    "yields",
    async function* () {
      yield secret;
      throw new Error("Stopped");
    },
  ],
  [
    "writes",
    (_, { writer }) => {
      writer(secret);
      throw new Error("Stopped");
    },
  ],
])("what a tool %s before it is cut off taints a history that holds it", async (_, handler) => {
  const bench = new Bench();
  const tools = [tool(handler, { name: "read_confidential", schema: z.object({}) })];
  const { agent } = agentOf(bench, [[["read_confidential", {}, "c"]]], { tools });
  let asked = [];
  for await (const [mode, state] of await agent.stream(
    { messages: "Go" },
    { ...thread, streamMode: ["values", "custom"] },
  ))
    if (mode === "values") asked = state.messages.slice(0, 2);
  await agentOf(bench, [publishOutside]).invoke([
    ...asked,
    new ToolMessage({ content: secret, tool_call_id: "c" }),
  ]);
  expect(bench.denials).toEqual([tainted]);
});

describe("sub-agents", () => {
  function delegating(bench, subAgent, settings = {}) {
    const tools = toolsOf({
      helper: async () => (await subAgent.invoke({ messages: "Help" })).messages.at(-1).text,
    });
    return agentOf(bench, [[["helper"]]], { tools, ...settings });
  }
  const unprotected = (bench) =>
    createAgent({ model: new ScriptedModel(new Script(draft)), tools: toolsOf(bench.tools) });

  test("one without the middleware runs no tool", async () => {
    const bench = new Bench();
    await delegating(bench, unprotected(bench)).invoke();
    expect(bench.ran).toEqual([]);
    expect(bench.warnings).toEqual([expect.stringContaining("an unprotected sub-agent")]);
  });

  test("unless the tool is accepted by name", async () => {
    const bench = new Bench({ unchecked: ["draft_summary"] });
    await delegating(bench, unprotected(bench)).invoke();
    expect(bench.ran).toEqual(["draft_summary"]);
  });

  test("a handler may call another tool as plain code", async () => {
    const bench = new Bench();
    const [inner] = toolsOf(bench.tools);
    await agentOf(bench, [[["outer"]]], { tools: toolsOf({ outer: () => inner.invoke({}) }) }).invoke();
    expect(bench.ran).toEqual(["read_public"]);
    expect(bench.warnings).toEqual([]);
  });

  test("one that finished before its handler paused, and so does not run again, still counts", async () => {
    const bench = new Bench();
    const { agent } = agentOf(bench, [readSecret, secret]);
    async function helper() {
      const { messages } = await agent.invoke({ messages: "Help" });
      interrupt("Pass it on?");
      return messages.at(-1).text;
    }
    const tools = toolsOf({ ...bench.tools, helper });
    const { invoke, resume, script } = agentOf(bench, [[["helper"]], publishOutside], {
      tools,
      checkpointer: new MemorySaver(),
    });
    await invoke();
    await resume("Yes");
    expect(script.prompts[1]).toContain(secret);
    expect(bench.denials).toEqual([tainted]);
  });

  test("its ask pauses the whole run, and its result keeps what it read before", async () => {
    const bench = new Bench();
    const { agent } = agentOf(bench, [readSecret, deleteFile]);
    const { invoke, resume } = delegating(bench, agent, { checkpointer: new MemorySaver() });
    const [{ value: ask }] = (await invoke()).__interrupt__;
    const { messages } = await resume({ question: ask.question, approved: true });
    await agentOf(bench, [publishOutside]).invoke(messages);
    expect(bench.ran).toEqual(["read_confidential", "delete"]);
    expect(bench.denials).toEqual([tainted]);
  });
});

describe("interrupts", () => {
  const twoDeletes = [
    ["delete", { file: "a" }],
    ["delete", { file: "b" }],
  ];

  test("without a checkpointer an ask blocks", async () => {
    const bench = new Bench();
    const { invoke, script } = agentOf(bench, [deleteFile]);
    await invoke();
    expect(bench.ran).toEqual([]);
    expect(script.lastPrompt).toContain("nobody can be asked");
  });

  test("one call is approved and its neighbour refused", async () => {
    const bench = new Bench();
    const { invoke, resume } = agentOf(bench, [twoDeletes], { checkpointer: new MemorySaver() });
    const { __interrupt__: waiting } = await invoke();
    const answers = waiting.map(({ id, value }) => [
      id,
      { question: value.question, approved: value.args.file === "b", by: "bo" },
    ]);
    const { messages } = await resume(Object.fromEntries(answers));
    expect(bench.calls).toEqual([["delete", { file: "b" }]]);
    expect(messages.at(-1).text).toBe("Done");
    const question = await bench.monitor.withSession(conversation, (session) =>
      session.question(waiting[1].value.question),
    );
    expect(question.answer).toEqual({ approved: true, by: "bo" });
  });

  test("an answer settles only the question that it names, though LangGraph gives it to all", async () => {
    const bench = new Bench();
    const { invoke, resume } = agentOf(bench, [twoDeletes], { checkpointer: new MemorySaver() });
    const [a, b] = (await invoke()).__interrupt__.map(({ value }) => value);
    await resume({ approved: true });
    expect(bench.ran).toEqual([]);
    expect(bench.warnings[0]).toContain("resume with `{ question, approved }`");
    await resume({ question: b.question, approved: true });
    expect(bench.calls).toEqual([["delete", b.args]]);
    const { messages } = await resume({ question: a.question, approved: "false" });
    expect(bench.ran).toEqual(["delete"]);
    expect(messages.at(-1).text).toBe("Done");
  });

  test("an approved handler may interrupt in its turn", async () => {
    const bench = new Bench();
    const tools = toolsOf({ delete: () => interrupt("Which copy?") });
    const { invoke, resume } = agentOf(bench, [deleteFile], { tools, checkpointer: new MemorySaver() });
    await resume({ question: (await invoke()).__interrupt__[0].value.question, approved: true });
    await resume("The old one");
    expect(await bench.results(conversation)).toEqual(["The old one"]);
  });

  test.each([
    ["yes", "An audit is under way"],
    ["deletions", "Deleting needs a person's consent"],
  ])(
    "a replayed approval does not answer a reason or suggestion that came later: %s",
    async (later, reason) => {
      let audited = "no";
      const bench = new Bench({ facts: () => [["audited", audited]] });
      const tools = toolsOf({ delete: () => interrupt("Which copy?") });
      const { invoke, resume } = agentOf(bench, [deleteFile], { tools, checkpointer: new MemorySaver() });
      await resume({ question: (await invoke()).__interrupt__[0].value.question, approved: true });
      audited = later;
      const [{ value: ask }] = (await resume("The old one")).__interrupt__;
      expect(ask.reasons).toContain(reason);
      await resume({ question: ask.question, approved: false });
      expect(await bench.results(conversation)).toEqual([]);
      expect(bench.denials).toContain(reason);
    },
  );

  test("going back to the checkpoint does not spend an approval twice", async () => {
    const bench = new Bench();
    const { agent, invoke, resume } = agentOf(bench, [deleteFile], { checkpointer: new MemorySaver() });
    const answer = { question: (await invoke()).__interrupt__[0].value.question, approved: true };
    const { config } = await agent.graph.getState(thread);
    await resume(answer);
    await agent.invoke(new Command({ resume: answer }), config);
    expect(bench.ran).toEqual(["delete"]);
  });

  test("an answer that is sent again while the handler runs does not run it twice", async () => {
    const bench = new Bench();
    const tools = toolsOf({
      async delete(args) {
        bench.tools.delete(args);
        if (bench.ran.length === 1) await outside(() => resume(answer));
        return "Deleted";
      },
    });
    const outside = AsyncResource.bind((work) => work());
    const { invoke, resume } = agentOf(bench, [deleteFile], { tools, checkpointer: new MemorySaver() });
    const answer = { question: (await invoke()).__interrupt__[0].value.question, approved: true };
    await resume(answer);
    expect(bench.ran).toEqual(["delete"]);
  });

  test("calls that share an ID each have their own question", async () => {
    const bench = new Bench();
    const sharing = twoDeletes.map((call) => [...call, "same"]);
    const { invoke, resume } = agentOf(bench, [sharing], { checkpointer: new MemorySaver() });
    const [, b] = (await invoke()).__interrupt__.map(({ value }) => value);
    await resume({ question: b.question, approved: true });
    expect(bench.calls).toEqual([["delete", b.args]]);
  });

  test("a caller that is not found is denied", async () => {
    const bench = new Bench();
    const middleware = [sasyMiddleware(bench.monitor, { caller: ({ user }) => user })];
    await agentOf(bench, [draft], { middleware }).invoke();
    expect(bench.ran).toEqual([]);
    expect(bench.denials).toHaveLength(1);
  });

  test("a handler's own interrupt is no failure", async () => {
    const bench = new Bench();
    const tools = toolsOf({ confirm: () => interrupt("Sure?") });
    const { invoke, resume } = agentOf(bench, [[["confirm"]]], { tools, checkpointer: new MemorySaver() });
    await invoke();
    await resume("Sure");
    expect(await bench.results(conversation)).toEqual(["Sure"]);
    expect((await bench.messages(conversation)).filter(({ failureOf }) => failureOf)).toEqual([]);
  });

  test("arguments that a reviewer edited are the ones checked", async () => {
    const bench = new Bench();
    const before = [humanInTheLoopMiddleware({ interruptOn: { publish: true } })];
    const turns = [readSecret, [["publish", { destination: "internal" }]]];
    const { invoke, resume } = agentOf(bench, turns, { before, checkpointer: new MemorySaver() });
    await invoke();
    await resume({
      decisions: [{ type: "edit", editedAction: { name: "publish", args: { destination: "external" } } }],
    });
    expect(bench.ran).toEqual(["read_confidential"]);
    expect(bench.denials).toEqual([tainted]);
  });
});

test("a misspelt option is an error, and not the default principal", () => {
  expect(() => sasyMiddleware(new Bench().monitor, { user: () => ({}) })).toThrow('"user"');
});

test("an agent can be invoked with no messages", async () => {
  const bench = new Bench();
  await agentOf(bench, [draft]).agent.invoke({}, thread);
  expect(bench.ran).toEqual(["draft_summary"]);
});

test("tokens stream out as they come", async () => {
  const { agent } = agentOf(new Bench(), ["Hi"]);
  const texts = [];
  for await (const [{ text }] of await agent.stream({ messages: "Go" }, { streamMode: "messages" }))
    texts.push(text);
  expect(texts).toEqual(["H", "i"]);
});
