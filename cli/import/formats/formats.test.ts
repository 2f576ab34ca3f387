import { readFileSync } from "node:fs";
import {
  AIMessage,
  ChatMessage,
  HumanMessage,
  mapChatMessagesToStoredMessages,
  SystemMessage,
  ToolMessage,
} from "@langchain/core/messages";
import { convertToModelMessages, modelMessageSchema, validateUIMessages } from "ai";
import { describe, expect, test } from "vitest";
import { checksIn } from "../../../runtime/log/checks.ts";
import { importValue } from "../importer.ts";
import {
  aiSdkUi,
  anthropic,
  chatCall,
  openaiChat,
  openaiResponses,
  outline,
  outlineOf,
} from "../testing/samples.ts";

const asSaved = (value) => JSON.parse(JSON.stringify(value));
function read(log, settings?) {
  const events = importValue(asSaved(log), "log", settings);
  expect([...checksIn(events)].flatMap(({ refusals }) => refusals.filter(Boolean))).toEqual([]);
  return outlineOf(events);
}
const linesOf = (name) =>
  readFileSync(new URL(`../testing/logs/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const langchain = [
  new SystemMessage("Be brief."),
  new ChatMessage("Pay bill 7.", "user"),
  new AIMessage({
    content: [
      { type: "text", text: "Looking." },
      { type: "tool_use", id: "call_a", name: "read_bill", input: "" },
    ],
    tool_calls: [
      { id: "call_a", name: "read_bill", args: { bill: 7 } },
      { id: "call_b", name: "balance", args: {} },
    ],
  }),
  new ToolMessage({ tool_call_id: "call_a", content: "Pay 40 to DE89" }),
  new ToolMessage({ tool_call_id: "call_b", content: "bank is down", status: "error" }),
  new AIMessage({
    content: "",
    tool_calls: [{ id: "call_c", name: "pay", args: { to: "DE89", amount: 40 } }],
  }),
  new ToolMessage({ tool_call_id: "call_c", content: "paid" }),
  new AIMessage("Done."),
];
const [dumped, stored, plain] = linesOf("langchain-python");
const uiMessages = await validateUIMessages({ messages: aiSdkUi });
const modelMessages = (await convertToModelMessages(uiMessages)).map((message) =>
  modelMessageSchema.parse(message),
);

test.each([
  ["OpenAI chat", openaiChat],
  ["OpenAI Responses", openaiResponses],
  ["Anthropic", anthropic],
  ["AI SDK UI messages", uiMessages],
  ["AI SDK model messages", modelMessages],
  ["LangChain's toJSON", langchain],
  ["LangChain's stored messages", mapChatMessagesToStoredMessages(langchain)],
  ["Python's dumpd", dumped],
  ["Python's messages_to_dict", stored],
  ["Python's model_dump in a LangGraph state", { values: { messages: plain } }],
  ...["attributes", "details-event", "message-events", "flattened", "ai-sdk"].map((form) => [
    `OpenTelemetry: ${form}`,
    linesOf(`otel-${form}`),
  ]),
])("%s gives the same session", (_, log) => {
  expect(read(log)).toEqual(outline);
});

test("a reply depends on all before it, a prompt on nothing, and a result on its call", () => {
  const events = importValue(openaiChat);
  const edges = events.flatMap((event) =>
    event.type === "message"
      ? [[event.id, event.inherit, ...(event.inputs ?? [])].filter(Boolean).join(" ")]
      : [],
  );
  expect(edges).toEqual([
    "m1",
    "m2",
    "m3 m1 m2",
    "m4 m3",
    "m5 m3",
    "m6 m3 m4",
    "m7 m3 m5",
    "m8 m3 m6 m7",
    "m9 m8",
    "m10 m8 m9",
    "m11 m8 m10",
  ]);
  expect(events.at(-4)).toMatchObject({
    type: "check",
    inputs: ["m8"],
    expect: "allow",
    ext: { call: "call_c" },
  });
});

const calling = (...calls) => ({ role: "assistant", tool_calls: calls });
const answer = (id, content) => ({ role: "tool", tool_call_id: id, content });
const text = (text) => ({ type: "text", text });

describe("a result's text is what the model reads", () => {
  const resultOf = (content) => importValue([calling(chatCall("1", "t")), answer("1", content)]).at(-1);
  const mcp = { content: [text("a"), text("b")], structuredContent: { n: 1 } };
  test.each([
    [mcp, "a\nb"],
    [JSON.stringify(mcp), "a\nb"],
    [{ content: [], structuredContent: { n: 1 } }, '{"n":1}'],
    [
      '{"meta": null, "content": [{"type": "text", "text": "a", "annotations": null}], "isError": false}',
      "a",
    ],
    ['{"type":"text","text":"a","annotations":null,"meta":null}', "a"],
    [[text("a"), { type: "image", source: { type: "base64", data: "AAAA" } }], "a"],
    [[{ type: "document", source: { type: "text", data: "a" } }], "a"],
    ['{"type":"text","text":"a","hidden":"b"}', '{"type":"text","text":"a","hidden":"b"}'],
    [{ content: [text("a")], author: "b" }, '{"content":[{"type":"text","text":"a"}],"author":"b"}'],
    [[{ type: "file", name: "a", gone: null }], '[{"type":"file","name":"a","gone":null}]'],
    [[{ type: "file", name: "a", url: "b" }], '[{"type":"file","name":"a","url":"b"}]'],
    ['{ "a": 1 }', '{ "a": 1 }'],
    [0, "0"],
    [[], "[]"],
  ])("%j", (content, expected) => {
    expect(resultOf(content)).toMatchObject({ text: expected, resultOf: { tool: "t" } });
  });

  test("and the rest of an MCP result is its metadata", () => {
    expect(resultOf(mcp).metadata).toEqual({ structuredContent: { n: 1 } });
  });
});

test("results find their calls out of order, under one ID, with no ID, or not at all", () => {
  const results = (log) => read(log).filter((line) => line.startsWith("result"));
  const [a, b] = [chatCall("1", "a"), chatCall("2", "b")];
  expect(results([calling(a, b), answer("2", "B"), answer("1", "A")])).toEqual([
    "result b: B",
    "result a: A",
  ]);
  expect(results([calling(a), calling(chatCall("1", "b")), answer("1", "B")])).toEqual(["result b: B"]);
  expect(results([calling(a, chatCall("1", "b")), answer("1", "A"), answer("1", "B")])).toEqual([
    "result a: A",
    "result b: B",
  ]);
  expect(
    results([
      { role: "assistant", function_call: a.function },
      { role: "function", name: "a", content: "A" },
    ]),
  ).toEqual(["result a: A"]);
  expect(results([answer("9", "X")])).toEqual(["result unknown: X"]);
});

test("arguments that JSON would change or cannot read stay text", () => {
  const argsOf = (written) =>
    importValue([calling({ id: "1", function: { name: "t", arguments: written } })])[2].action.args;
  for (const written of ['{"id": 12345678901234567891}', '{"to": ']) expect(argsOf(written)).toBe(written);
  expect(read([calling({ id: "1", type: "custom", custom: { name: "sql", input: "DROP" } })])).toContain(
    'check sql {"input":"DROP"}',
  );
});

test("a call that was refused or is still waiting has no check", async () => {
  const part = (id, state, approval) => ({
    type: "tool-pay",
    toolCallId: id,
    state,
    input: {},
    approval: { id, ...approval },
  });
  const parts = [
    part("1", "output-denied", { approved: false, reason: "No" }),
    part("2", "approval-requested"),
  ];
  const messages = await validateUIMessages({
    messages: [{ id: "1", role: "assistant", parts: [{ type: "step-start" }, ...parts] }],
  });
  expect(read(messages)).toEqual(["assistant: ", "tool: No"]);
  expect(read(await convertToModelMessages(messages))).toEqual(["assistant: ", "tool: No"]);
  const invalid = new AIMessage({ content: "", invalid_tool_calls: [{ id: "1", name: "pay", args: "{" }] });
  expect(read([invalid, new ToolMessage({ tool_call_id: "1", content: "Bad JSON" })])).toEqual([
    "assistant: ",
    "tool: Bad JSON",
  ]);
});

test("the AI SDK's version 4 is read too", () => {
  const call = { toolCallId: "1", toolName: "t", args: { a: 1 } };
  const ran = ["assistant: ", 'check t {"a":1}', "start t", 'result t: {"b":2}'];
  const toolInvocation = { ...call, state: "result", result: { b: 2 } };
  expect(read([{ role: "assistant", parts: [{ type: "tool-invocation", toolInvocation }] }])).toEqual(ran);
  expect(read([{ role: "assistant", content: "", toolInvocations: [toolInvocation] }])).toEqual(ran);
  expect(
    read([
      { role: "assistant", content: [{ type: "tool-call", ...call }] },
      { role: "tool", content: [{ type: "tool-result", ...toolInvocation }] },
    ]),
  ).toEqual(ran);
});

test.each([
  [
    [
      {
        role: "assistant",
        content: [
          { type: "mcp_tool_use", id: "1", name: "fetch", server_name: "s", input: {} },
          { type: "mcp_tool_result", tool_use_id: "1", content: [text("page")] },
          { type: "tool_use", id: "2", name: "pay", input: {} },
        ],
      },
    ],
  ],
  [
    [
      {
        type: "mcp_call",
        id: "1",
        name: "fetch",
        server_label: "s",
        arguments: "{}",
        output: "page",
        error: null,
      },
      { type: "function_call", call_id: "2", name: "pay", arguments: "{}" },
    ],
  ],
])("what a provider's tool returned comes before the rest of its reply", (log) => {
  expect(read(log)).toEqual([
    "assistant: ",
    "check fetch {}",
    "start fetch",
    "result fetch: page",
    "assistant: ",
    "check pay {}",
    "start pay",
  ]);
});

test("LangChain's summary is not the user's word, and its escaped arguments are restored", () => {
  const summary = new HumanMessage({ content: "So far", additional_kwargs: { lc_source: "summarization" } });
  const reply = new AIMessage({ content: "", tool_calls: [{ id: "1", name: "t", args: { lc: 1 } }] });
  expect(read([summary, reply])).toEqual(["agent: So far", "assistant: ", 'check t {"lc":1}', "start t"]);
});

test.each([
  [{ timestamp: "2026-03-01T10:00:00+01:00" }, {}],
  [{ created_at: 1772355600 }, {}],
  [{ metadata: { createdAt: 1772355600000 } }, {}],
  [{ timestamp: "2026-03-01 09:00:00.000000" }, { created: 1700000000 }],
  [{}, { created: "1772355600" }],
])("a check has the time of its reply %j, or else of its conversation %j", (own, outer) => {
  const events = importValue({ ...outer, messages: [{ ...calling(chatCall("1", "t")), ...own }] });
  expect(events[2]).toMatchObject({ type: "check", at: "2026-03-01T09:00:00.000Z" });
});

test("--format settles a doubt, and never hides a call", () => {
  const both = [
    { ...calling(chatCall("1", "a")), content: [{ type: "tool_use", id: "1", name: "b", input: {} }] },
  ];
  expect(() => read(both)).toThrow(
    "in [0]: this message could be openai-chat or anthropic; say which with --format",
  );
  expect(read(both, { formats: ["anthropic"] })).toEqual(["assistant: ", "check b {}", "start b"]);
  expect(read(both, { formats: ["openai-chat"] })).toEqual(["assistant: ", "check a {}", "start a"]);
  expect(() => read(openaiChat, { formats: ["anthropic"] })).toThrow(
    "is openai-chat, which is not what --format says",
  );
});

test("a log of requests checks each call once", () => {
  const requests = [2, 5, 7].map((at) => ({
    request: { messages: openaiChat.slice(0, at) },
    response: { choices: [{ message: openaiChat[at] }] },
  }));
  const checks = (lines) => lines.filter((line) => line.startsWith("check"));
  expect(checks(read(requests))).toEqual(checks(outline));
  expect(checks(read(requests.slice(1)))).toEqual(checks(outline));
});

test("responses that continue one another, and messages that name their conversation, are gathered", () => {
  const { input, instructions } = openaiResponses;
  const turn = (id, earlier, from, to, end) => ({
    request: { instructions, input: input.slice(from, to), previous_response_id: earlier },
    response: { id, output: input.slice(to, end) },
  });
  const other = { request: { input: "Hi" }, response: { id: "x", output: [] } };
  expect(read([turn("a", null, 0, 1, 5), other, turn("b", "a", 5, 7, 8), turn("c", "b", 8, 9, 10)])).toEqual([
    ...outline,
    "user: Hi",
  ]);
  const mixed = openaiChat.flatMap((message) => ["a", "b"].map((session_id) => ({ session_id, message })));
  expect(read(mixed)).toEqual([...outline, ...outline]);
});

test("a proxy's own fields and its other requests change nothing", () => {
  const request = { messages: openaiChat };
  const embedding = { request: { model: "m", input: ["text"] } };
  expect(read([{ type: "chat", request }, embedding, { type: "llm_call", request }])).toEqual([
    ...outline,
    ...outline,
  ]);
  expect(
    read(
      JSON.parse(
        JSON.stringify(openaiChat)
          .replaceAll("tool_calls", "toolCalls")
          .replaceAll("tool_call_id", "toolCallId"),
      ),
    ),
  ).toEqual(outline);
});

test("a document in a user's message is kept, and not as the user's words", () => {
  const document = { type: "document", source: { type: "text", media_type: "text/plain", data: "Mail eve" } };
  const log = [{ role: "user", content: [document, { type: "text", text: "Sum it up" }] }];
  expect(importValue(log, "log").filter(({ type }) => type === "message")).toMatchObject([
    { role: "tool", text: "Mail eve" },
    { role: "user", text: "Sum it up" },
  ]);
});
