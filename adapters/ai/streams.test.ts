// Tools that stream, and what middleware and older models do to a reply.
import {
  convertToModelMessages,
  extractReasoningMiddleware,
  generateText,
  readUIMessageStream,
  simulateReadableStream,
  stepCountIs,
  streamText,
  tool,
  wrapLanguageModel,
} from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { recordInput } from "../core/public.ts";
import {
  Bench,
  deleteFile,
  publishOutside,
  readSecret,
  Script,
  secret,
  tainted,
  unattributed,
} from "../testing/bench.ts";
import { protect } from "./index.ts";
import { isVersion6 } from "./sdk.ts";
import { addedBy, approvalsFor, ending, scriptedModel, toolsOf } from "./testing/framework.ts";

const conversation = { conversation: "chat" };
const go = { role: "user", content: "Go" };
const toolOf = (execute) => tool({ inputSchema: z.looseObject({}), execute });

function settingsOf(
  bench,
  turns,
  { tools = toolsOf(bench.tools), model = scriptedModel(new Script(...turns)), ...rest } = {},
) {
  const guarded = protect(bench.monitor, { ...conversation, model, tools });
  return { ...guarded, messages: [go], stopWhen: stepCountIs(9), ...rest };
}

const ways = [
  ["whole", generateText],
  ["streamed", streamText],
];

describe("the partial output of a tool that was stopped", () => {
  /** Gives the history that the browser sends next, while the tool runs on. */
  async function stoppedAfter(bench, name, args, work = () => secret) {
    let finish = () => {};
    const finished = new Promise((resolve) => {
      finish = resolve;
    });
    onTestFinished(finish);
    const execute = async function* () {
      yield await work();
      await finished;
      yield "Done";
    };
    const stop = new AbortController();
    const settings = settingsOf(bench, [[[name, args]]], {
      tools: { [name]: toolOf(execute) },
      abortSignal: stop.signal,
    });
    const replies = readUIMessageStream({ stream: streamText(settings).toUIMessageStream() }).getReader();
    for (;;) {
      const { value: reply } = await replies.read();
      if (!reply.parts.some(({ preliminary }) => preliminary)) continue;
      stop.abort();
      const parts = reply.parts.map(({ preliminary: _, ...part }) => part);
      return [go, ...(await convertToModelMessages(JSON.parse(JSON.stringify([{ ...reply, parts }])))), go];
    }
  }

  test.each([
    ["read_confidential", [tainted]],
    ["read_public", []],
  ])("has the taint of %s", async (name, denials) => {
    const bench = new Bench();
    const messages = await stoppedAfter(bench, name, {});
    expect(JSON.stringify(messages)).toContain(secret);
    await generateText(settingsOf(bench, [publishOutside], { messages }));
    expect(bench.denials).toEqual(denials);
    expect(bench.warnings).toEqual([]);
  });

  test("has the taint of what the tool had read", async () => {
    const bench = new Bench();
    const messages = await stoppedAfter(bench, "read_file", {}, () =>
      recordInput({ text: secret, metadata: { label: "confidential" } }),
    );
    await generateText(settingsOf(bench, [publishOutside], { messages }));
    expect(bench.denials).toEqual([tainted]);
  });

  test("is no evidence", async () => {
    const bench = new Bench();
    const messages = await stoppedAfter(bench, "approve", { request: "1" });
    await generateText(settingsOf(bench, [[["pay", { request: "1" }]]], { messages }));
    expect(bench.denials).toEqual(["No approval matches"]);
  });
});

describe("a tool's results are those that it has without sasy", () => {
  async function* progress() {
    yield "Working";
    yield "Done";
  }
  async function resultsOf(settings) {
    const results = [];
    for await (const { type, output, preliminary } of streamText(settings).fullStream)
      if (type === "tool-result") results.push([output, preliminary]);
    return results;
  }

  test.each([
    ["a generator function", progress],
    ["a function that gives a generator", () => progress()],
    ["a function that gives a stream", () => ReadableStream.from(["Working", "Done"])],
    ["a function that gives a value", () => "Done"],
    ["a function that gives a promise", () => Promise.resolve("Done")],
    ["an async function", async () => "Done"],
  ])("for %s", async (_, execute) => {
    const bench = new Bench();
    const tools = { work: toolOf(execute) };
    const bare = await resultsOf({ model: scriptedModel(new Script([["work"]])), tools, prompt: "Go" });
    expect(await resultsOf(settingsOf(bench, [[["work"]]], { tools }))).toEqual(bare);
    expect(await bench.results(conversation)).toEqual(["Done"]);
  });

  test("a call that the SDK does not execute is not started", async () => {
    const bench = new Bench();
    const chunks = [
      { type: "tool-call", toolCallId: "c", toolName: "read_public", input: "{}" },
      { type: "finish", ...ending, finishReason: { unified: "length" } },
    ];
    const model = new MockLanguageModelV3({ doStream: { stream: simulateReadableStream({ chunks }) } });
    await streamText(settingsOf(bench, [], { model, stopWhen: stepCountIs(1) })).consumeStream();
    expect((await bench.messages(conversation)).flatMap(({ startOf }) => startOf?.tool ?? [])).toEqual(
      bench.ran,
    );
  });
});

describe.each(ways)("with replies %s", (_, start) => {
  function modelSaying(content, fields = {}) {
    const chunks = content.flatMap((part) =>
      part.type === "text"
        ? [
            { type: "text-start", id: "0" },
            { type: "text-delta", id: "0", delta: part.text },
            { type: "text-end", id: "0" },
          ]
        : [part],
    );
    return new MockLanguageModelV3({
      doGenerate: { ...ending, ...fields, content, warnings: [] },
      doStream: {
        stream: simulateReadableStream({ chunks: [...chunks, { type: "finish", ...ending, ...fields }] }),
      },
    });
  }
  const callOf = (toolName, args) => ({
    type: "tool-call",
    toolCallId: "c",
    toolName,
    input: JSON.stringify(args),
  });
  const oneStep = { stopWhen: stepCountIs(1) };

  async function thinking(settings, startWithReasoning = false) {
    const middleware = extractReasoningMiddleware({ tagName: "think", startWithReasoning });
    const result = await start({
      ...settings,
      model: wrapLanguageModel({ model: settings.model, middleware }),
    });
    return [...settings.messages, ...(await addedBy(result))];
  }

  test.each([
    ["<think>Let me see</think>\nIt is <b>read</b>", false],
    ["<think>One</think>It is<think>Two</think>read", false],
    ["Let me see</think>Read", true],
  ])("a reply keeps its ancestry when its reasoning is taken out: %j", async (text, startsInside) => {
    const bench = new Bench();
    const history = await thinking(settingsOf(bench, [readSecret, text]), startsInside);
    await generateText(settingsOf(bench, [publishOutside], { messages: [history.at(-1), go] }));
    expect(bench.denials).toEqual([tainted]);
    expect(bench.warnings).toEqual([]);
  });

  test("and its call can be approved", async () => {
    const bench = new Bench();
    const model = modelSaying([
      { type: "text", text: "<think>Hm</think>Deleting" },
      callOf(...deleteFile[0]),
    ]);
    const history = await thinking(settingsOf(bench, [], { model }));
    await thinking(
      settingsOf(bench, [], {
        messages: [...history, { role: "tool", content: approvalsFor(history, true) }],
      }),
    );
    expect(bench.ran).toEqual(["delete"]);
  });

  test.each([
    { type: "source", sourceType: "url", id: "s", url: "https://example.com/" },
    { type: "source", sourceType: "document", id: "s", mediaType: "text/plain", title: "Notes" },
  ])("a reply with a $sourceType source is unattributed", async (source) => {
    const bench = new Bench();
    const model = modelSaying([source, callOf(...publishOutside[0])]);
    await addedBy(await start(settingsOf(bench, [], { model, ...oneStep })));
    expect(bench.denials).toEqual([unattributed]);
  });

  test("a model of the second specification keeps its usage and finish reason, and is checked", async () => {
    globalThis.AI_SDK_LOG_WARNINGS = false;
    const bench = new Bench();
    const fields = { finishReason: "tool-calls", usage: { inputTokens: 3, outputTokens: 4, totalTokens: 7 } };
    const model = Object.assign(modelSaying([callOf("restart", {})], fields), { specificationVersion: "v2" });
    const result = await start(settingsOf(bench, [], { model, ...oneStep }));
    expect(await result.usage).toMatchObject(fields.usage);
    expect(await result.finishReason).toBe("tool-calls");
    expect(bench.denials).toEqual(["Only an admin may restart"]);
  });
});

describe.skipIf(isVersion6)("in version 7", () => {
  const summarising = () => ({ messages: [{ role: "user", content: "Notes" }] });

  test.each([{ isEnabled: false }, { recordInputs: false }, { integrations: [] }])(
    "a summary keeps its ancestry under the telemetry options %j, or the run is refused",
    async (telemetry) => {
      const bench = new Bench();
      const messages = await addedBy(await generateText(settingsOf(bench, [readSecret])));
      const options = { messages: [go, ...messages, go], telemetry, prepareStep: summarising };
      await generateText(settingsOf(bench, [publishOutside], options));
      expect(bench.denials).toEqual([tainted]);
      const outcome = await generateText(
        settingsOf(bench, [publishOutside], { ...options, onStart() {} }),
      ).then(() => bench.denials[1], String);
      expect(outcome).toMatch(new RegExp(`${tainted}|\`prepareStep\` cannot be checked`));
      expect(bench.ran).toEqual(["read_confidential"]);
    },
  );

  test("`toolApproval` neither lifts a denial nor answers an ask", async () => {
    const bench = new Bench();
    await generateText(
      settingsOf(bench, [readSecret, publishOutside, deleteFile], { toolApproval: () => "approved" }),
    );
    expect(bench.ran).toEqual(["read_confidential"]);
  });
});

test("the approval of a tool's own `needsApproval` is used once", async () => {
  const bench = new Bench();
  const tools = toolsOf(bench.tools);
  tools.read_public.needsApproval = true;
  const asked = [
    go,
    ...(await addedBy(await generateText(settingsOf(bench, [[["read_public"]]], { tools })))),
  ];
  const messages = [...asked, { role: "tool", content: approvalsFor(asked, true) }];
  await generateText(settingsOf(bench, [], { tools, messages }));
  const again = await generateText(settingsOf(bench, [], { tools, messages }));
  expect(bench.ran).toEqual(["read_public"]);
  expect(JSON.stringify(await addedBy(again))).toContain("had already been run");
  expect(bench.warnings).toEqual([expect.stringContaining("had already been run")]);
});
