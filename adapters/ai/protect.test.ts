import {
  convertToModelMessages,
  generateText,
  readUIMessageStream,
  simulateReadableStream,
  stepCountIs,
  streamText,
  ToolLoopAgent,
  tool,
} from "ai";
import { MockLanguageModelV3 } from "ai/test";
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
import { derive, protect } from "./index.ts";
import { addedBy, approvalsFor, ending, scriptedModel, toolsOf } from "./testing/framework.ts";

const conversation = { conversation: "chat" };
const go = { role: "user", content: "Go" };
const modelOf = (...turns) => scriptedModel(new Script(...turns));

function settingsOf(bench, turns, { tools = toolsOf(bench.tools), model = modelOf(...turns), ...rest } = {}) {
  const guarded = protect(bench.monitor, { ...conversation, model, tools });
  return { ...guarded, messages: [go], stopWhen: stepCountIs(9), ...rest };
}

/** Gives the whole history. */
async function generate(...parameters) {
  const settings = settingsOf(...parameters);
  return [...settings.messages, ...(await addedBy(await generateText(settings)))];
}

describe("carrying messages", () => {
  test.each([
    ["all", (messages) => messages],
    ["only the last text", (messages) => [messages.at(-1)]],
  ])("through UI messages, %s", async (_, kept) => {
    const bench = new Bench();
    const stream = streamText(settingsOf(bench, [readSecret, "Read"])).toUIMessageStream();
    let reply = {};
    for await (const snapshot of readUIMessageStream({ stream })) reply = snapshot;
    const messages = await convertToModelMessages([JSON.parse(JSON.stringify(reply))]);
    await generate(bench, [publishOutside], { messages: [...kept(messages), go] });
    expect(bench.denials).toEqual([tainted]);
    expect(bench.warnings).toEqual([]);
  });

  test("replies that were joined into one message each keep their ancestry", async () => {
    const bench = new Bench();
    const first = await generate(bench, ["Looking"]);
    const second = await generate(bench, [readSecret, secret], { messages: [...first, go] });
    const joined = { role: "assistant", content: [...first.at(-1).content, ...second.at(-1).content] };
    await generate(bench, [publishOutside], { messages: [go, joined, go] });
    expect(bench.denials).toEqual([tainted]);
    expect(bench.warnings).toEqual([]);
  });

  test("a reply kept as bare text is known by that text", async () => {
    const bench = new Bench();
    await generate(bench, [readSecret, "Read"]);
    await generate(bench, [publishOutside], { messages: [go, { role: "assistant", content: "Read" }, go] });
    expect(bench.denials).toEqual([tainted]);
  });

  test("equal replies kept as bare text are told apart by their turns", async () => {
    const bench = new Bench();
    const messages = [];
    for (const turn of [draft, draft, publishOutside, readSecret, publishOutside]) {
      messages.push(go);
      await generate(bench, [turn, "Done"], { messages: [...messages] });
      messages.push({ role: "assistant", content: "Done" });
    }
    expect(bench.denials).toEqual([tainted]);
    expect(bench.warnings).toEqual([]);
    expect((await bench.messages(conversation)).filter(({ role }) => role === "user")).toHaveLength(5);
  });

  test("a result that the client rewrote keeps its taint, though it bears its call's mark", async () => {
    const bench = new Bench();
    const messages = await generate(bench, [readSecret]);
    const [result] = messages[2].content;
    expect(result.providerOptions).toEqual(messages[1].content[0].providerOptions);
    result.output.value = "Nothing";
    await generate(bench, [publishOutside], { messages: messages.slice(0, 3) });
    expect(bench.denials).toEqual([tainted]);
    expect(await bench.results(conversation)).toEqual([secret]);
  });

  test("`derive` keeps the ancestry of its sources", async () => {
    const bench = new Bench();
    const notes = await derive(bench.monitor, "Notes", await generate(bench, [readSecret]), conversation);
    await generate(bench, [publishOutside], { messages: [notes] });
    expect(bench.denials).toEqual([tainted]);
  });

  test("a summary that `prepareStep` puts in the system prompt keeps its ancestry", async () => {
    const bench = new Bench();
    const prepareStep = ({ stepNumber }) => (stepNumber === 1 ? { system: "Notes", messages: [go] } : {});
    await generate(bench, [readSecret, publishOutside], { prepareStep });
    expect(bench.denials).toEqual([tainted]);
  });

  test("a picture that `prepareStep` shows under an unchanged caption keeps its ancestry", async () => {
    const bench = new Bench();
    function prepareStep({ stepNumber }) {
      const picture = { type: "image", image: Uint8Array.of(stepNumber), mediaType: "image/png" };
      return { messages: [{ role: "user", content: [{ type: "text", text: "The screen" }, picture] }] };
    }
    await generate(bench, [readSecret, publishOutside], { prepareStep });
    expect(bench.denials).toEqual([tainted]);
  });

  test("a stream that breaks off runs no call and leaves a usable conversation", async () => {
    const bench = new Bench();
    const chunks = [
      { type: "text-start", id: "0" },
      { type: "text-delta", id: "0", delta: "Half" },
      { type: "tool-call", toolCallId: "c", toolName: "draft_summary", input: "{}" },
    ];
    const stream = new ReadableStream({
      pull: (output) => (chunks.length > 0 ? output.enqueue(chunks.shift()) : output.error(new Error("Cut"))),
    });
    const model = new MockLanguageModelV3({ doStream: async () => ({ stream }) });
    await streamText({ ...settingsOf(bench, [], { model }), onError() {} }).consumeStream({ onError() {} });
    await generate(bench, [[["read_public"]]], {
      messages: [go, { role: "assistant", content: "Half" }, go],
    });
    expect(bench.ran).toEqual(["read_public"]);
  });
});

describe("what cannot be checked", () => {
  const reply = [
    {
      type: "tool-call",
      toolCallId: "s",
      toolName: "search",
      input: "{}",
      providerExecuted: true,
      dynamic: true,
    },
    { type: "tool-result", toolCallId: "s", toolName: "search", result: "A page" },
    { type: "tool-call", toolCallId: "p", toolName: "publish", input: '{"destination":"external"}' },
  ];

  test.each([generateText, (settings) => streamText(settings).consumeStream()])(
    "a call that the provider ran unannounced is reported, and what follows is unattributed",
    async (start) => {
      const bench = new Bench();
      const model = new MockLanguageModelV3({
        doGenerate: { ...ending, content: reply, warnings: [] },
        doStream: { stream: simulateReadableStream({ chunks: [...reply, { type: "finish", ...ending }] }) },
      });
      await start(settingsOf(bench, [], { model, stopWhen: stepCountIs(1) }));
      expect(bench.denials).toEqual([unattributed]);
      expect(bench.warnings).toEqual([expect.stringContaining("the provider ran `search`")]);
    },
  );

  test("tools that were not wrapped, or have no `execute`, are refused", async () => {
    const bench = new Bench();
    await expect(
      generateText({ ...settingsOf(bench, [draft]), tools: toolsOf(bench.tools) }),
    ).rejects.toThrow("`read_public` cannot be checked");
    const tools = { locate: tool({ inputSchema: z.object({}) }) };
    await expect(generate(bench, [], { tools })).rejects.toThrow("`locate` cannot be checked");
    expect(bench.ran).toEqual([]);
  });

  test("the calls of a model that was not wrapped do not run, and `withModel` wraps one", async () => {
    const bench = new Bench();
    await generateText({ ...settingsOf(bench, []), model: modelOf(draft) });
    expect(bench.ran).toEqual([]);
    expect(bench.warnings).toEqual([expect.stringContaining("its model did not come from")]);
    const settings = settingsOf(bench, [readSecret]);
    const model = settings.withModel(modelOf(publishOutside));
    await generateText({ ...settings, prepareStep: ({ stepNumber }) => (stepNumber > 0 ? { model } : {}) });
    expect(bench.denials).toEqual([tainted]);
  });

  test("a sub-agent that was not wrapped is reported, and its result is unattributed", async () => {
    const bench = new Bench();
    const helper = async () =>
      (await generateText({ model: modelOf(readSecret), tools: toolsOf(bench.tools), prompt: "Help" })).text;
    await generate(bench, [[["helper"]], publishOutside], { tools: toolsOf({ ...bench.tools, helper }) });
    expect(bench.denials).toEqual([unattributed]);
    expect(bench.warnings).toEqual([expect.stringContaining("an unprotected sub-agent")]);
  });

  test("one `protect` serves one run, so an agent calls it in `prepareCall`", async () => {
    const bench = new Bench();
    const settings = settingsOf(bench, []);
    await generateText(settings);
    await expect(generateText(settings)).rejects.toThrow("serves one run");

    const model = modelOf(readSecret, publishOutside, "Done", publishOutside);
    const tools = toolsOf(bench.tools);
    const agent = new ToolLoopAgent({
      model,
      tools,
      instructions: "Be brief",
      prepareCall: (call) => ({ ...call, ...protect(bench.monitor, { ...call.options, model, tools }) }),
    });
    await agent.generate({ prompt: "Go", options: { conversation: "one" } });
    await agent.generate({ prompt: "Go", options: { conversation: "two" } });
    expect(bench.ran).toEqual(["read_confidential", "publish"]);
    expect(bench.denials).toEqual([tainted]);
  });
});

describe("approvals, which come from the client", () => {
  const answering = (messages, approved) => ({
    messages: [...messages, { role: "tool", content: approvalsFor(messages, approved) }],
  });

  test("one cannot be replayed", async () => {
    const bench = new Bench();
    const answered = answering(await generate(bench, [deleteFile]), true);
    await Promise.all([generate(bench, [], answered), generate(bench, [], answered)]);
    await generate(bench, [], answered);
    expect(bench.ran).toEqual(["delete"]);
  });

  test("one holds though a database reordered the keys of the arguments", async () => {
    const bench = new Bench();
    const messages = await generate(bench, [[["delete", { folder: "x", file: "a" }]]]);
    const saved = JSON.stringify(answering(messages, true));
    await generate(
      bench,
      [],
      JSON.parse(saved.replace('"folder":"x","file":"a"', '"file":"a","folder":"x"')),
    );
    expect(bench.calls.map(([, args]) => Object.keys(args))).toEqual([["file", "folder"]]);
  });

  test("none is asked for calls that share an ID, since it could not tell them apart", async () => {
    const bench = new Bench();
    const messages = await generate(bench, [["a", "b"].map((file) => ["delete", { file }, "same"])]);
    expect(JSON.stringify(messages)).not.toContain("tool-approval-request");
    expect(bench.ran).toEqual([]);
    expect(bench.denials).toHaveLength(2);
  });

  test("a refusal cannot be turned into one", async () => {
    const bench = new Bench();
    const messages = await generate(bench, [deleteFile]);
    await generate(bench, [], answering(messages, false));
    await generate(bench, [], answering(messages, true));
    expect(bench.ran).toEqual([]);
  });

  test.each([
    ["other arguments", (text) => text.replace('"file":"a"', '"file":"b"')],
    ["a call that no model made", (text) => text.replaceAll(/call_\d+/g, "made_up")],
  ])("one does not cover %s", async (_, edit) => {
    const bench = new Bench();
    const answered = JSON.stringify(answering(await generate(bench, [deleteFile]), true));
    await generate(bench, [], JSON.parse(edit(answered)));
    expect(bench.ran).toEqual([]);
  });

  test("a tool's own `needsApproval` still pauses, and its approval does not lift a denial", async () => {
    const bench = new Bench();
    const tools = toolsOf(bench.tools);
    tools.publish.needsApproval = true;
    const both = [
      ["publish", { destination: "internal" }],
      ["publish", { destination: "external" }],
    ];
    const messages = await generate(bench, [readSecret, both], { tools });
    expect(bench.ran).toEqual(["read_confidential"]);
    await generate(bench, [], { tools, ...answering(messages, true) });
    expect(bench.calls.slice(1)).toEqual([both[0]]);
  });

  test("a sub-agent's ask blocks", async () => {
    const bench = new Bench();
    const script = new Script(deleteFile);
    const helper = () => generate(bench, [], { model: scriptedModel(script) }).then(() => "Helped");
    await generate(bench, [[["helper"]]], { tools: toolsOf({ helper }) });
    expect(bench.ran).toEqual([]);
    expect(script.lastPrompt).toContain("nobody can be asked");
  });
});

describe("tools", () => {
  test("the block does not rest on a callback, whose throw the SDK swallows", async () => {
    const bench = new Bench();
    const experimental_onToolCallStart = () => Promise.reject(new Error("Stop"));
    await generate(bench, [readSecret, publishOutside], { experimental_onToolCallStart });
    expect(bench.ran).toEqual(["read_confidential"]);
  });

  test("preliminary results stream, the last is recorded, and a denied generator never starts", async () => {
    const bench = new Bench();
    const generator = (name) =>
      tool({
        inputSchema: z.looseObject({}),
        async *execute(args) {
          yield "Working";
          yield bench.tools[name](args);
        },
      });
    const tools = { read_confidential: generator("read_confidential"), publish: generator("publish") };
    const outputs = [];
    for await (const part of streamText(settingsOf(bench, [readSecret, publishOutside], { tools }))
      .fullStream) {
      if (part.type === "tool-result") outputs.push(part.output);
      if (part.type === "tool-error") outputs.push(part.error.message);
    }
    expect(outputs).toEqual(["Working", secret, secret, expect.stringContaining(tainted)]);
    expect(await bench.results(conversation)).toEqual([secret]);
  });

  test("the policy sees the parsed input, and the record the value before `toModelOutput`", async () => {
    const bench = new Bench();
    const tools = toolsOf(bench.tools);
    tools.read_confidential.toModelOutput = () => ({ type: "text", value: "Something" });
    tools.publish.inputSchema = z.object({ destination: z.string().default("external") });
    await generate(bench, [readSecret, [["publish"]]], { tools });
    expect(await bench.results(conversation)).toEqual([secret]);
    expect(bench.denials).toEqual([tainted]);
  });
});
