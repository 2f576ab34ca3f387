import { expect, test } from "vitest";
import { importValue } from "../importer.ts";
import { keyValues, openaiChat, otlp, outline, outlineOf, span } from "../testing/samples.ts";

const say = (role, content) => ({ role, parts: [{ type: "text", content }] });
const call = (id, name, args = {}) => ({
  role: "assistant",
  parts: [{ type: "tool_call", id, name, arguments: args }],
});
const answer = (id, response) => ({ role: "tool", parts: [{ type: "tool_call_response", id, response }] });
const chat = (second, input, output, more = {}, attributes = {}) =>
  span(
    second,
    {
      "gen_ai.operation.name": "chat",
      "gen_ai.input.messages": input,
      "gen_ai.output.messages": [output],
      ...attributes,
    },
    more,
  );
const tool = (second, name, attributes = {}, more = {}) =>
  span(second, { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, ...attributes }, more);
const read = (...spans) => outlineOf(importValue(otlp(...spans)));
const ran = (name, text) => ["assistant: ", `check ${name} {}`, `start ${name}`, `result ${name}: ${text}`];

test("spans in any order give each message once, at its time", () => {
  const first = [say("user", "Go"), call("1", "t")];
  const spans = [
    chat(3, [...first, answer("1", "read")], say("assistant", "Done")),
    tool(2, "t", { "gen_ai.tool.call.result": "raw" }),
    chat(1, [first[0]], first[1]),
  ];
  expect(read(...spans)).toEqual(["user: Go", ...ran("t", "read"), "assistant: Done"]);
  expect(importValue(otlp(...spans))[3]).toMatchObject({ type: "check", at: "2026-01-01T00:00:01.500Z" });
});

test("the oldest conventions keep OpenAI's messages in a span's events", () => {
  const event = (name, messages) => ({
    name: `gen_ai.content.${name}`,
    attributes: keyValues({ [`gen_ai.${name}`]: JSON.stringify(messages) }),
  });
  const spans = [2, 5, 7].map((at) =>
    span(
      at,
      {},
      { events: [event("prompt", openaiChat.slice(0, at)), event("completion", [openaiChat[at]])] },
    ),
  );
  expect(read(...spans)).toEqual(outline);
});

test("an event for each message may be on the span, with its body as an attribute", () => {
  const event = (name, body) => ({
    name: `gen_ai.${name}`,
    attributes: keyValues({ "gen_ai.event.content": JSON.stringify(body) }),
  });
  const events = [
    event("user.message", { role: "customer", content: "Go" }),
    event("choice", { index: 0, message: { content: "A" } }),
    event("choice", { index: 1, message: { content: "B" } }),
  ];
  expect(read(span(1, {}, { events }))).toEqual(["user: Go", "assistant: A"]);
});

test("tools' spans alone are calls, with their failures", () => {
  const failing = tool(2, "b", {}, { status: { code: 2, message: "down" } });
  expect(read(tool(1, "a", { "gen_ai.tool.call.result": "A" }), failing)).toEqual([
    ...ran("a", "A"),
    ...ran("b").slice(0, 3),
    "failure b: down",
  ]);
});

test("a trimmed history loses no repeated word, and an ID may be used again", () => {
  const [yes, a, b] = [say("user", "yes"), call("0", "a"), call("0", "b")];
  const sure = say("assistant", "Sure?");
  expect(
    read(
      chat(1, [yes], a),
      chat(2, [yes, a, answer("0", "A")], sure),
      chat(3, [sure, yes], b),
      chat(4, [a, answer("0", "A"), sure, yes, b, answer("0", "B")], sure),
    ),
  ).toEqual([
    "user: yes",
    ...ran("a", "A"),
    "assistant: Sure?",
    "user: yes",
    ...ran("b", "B"),
    "assistant: Sure?",
  ]);
});

test("traces are one session if they name one conversation, and a repeated call is checked once either way", () => {
  const history = [say("user", "Go"), call("1", "t"), answer("1", "T"), say("user", "More")];
  const turns = (attributes) => [
    chat(1, history.slice(0, 1), history[1], {}, attributes),
    chat(2, history, say("assistant", "Done"), { traceId: "next" }, attributes),
  ];
  expect(read(...turns({ "gen_ai.conversation.id": "c" }))).toEqual([
    "user: Go",
    ...ran("t", "T"),
    "user: More",
    "assistant: Done",
  ]);
  const apart = importValue(otlp(...turns({})));
  expect(apart.filter(({ type }) => type !== "message").map(({ type }) => type)).toEqual([
    "session",
    "check",
    "session",
  ]);
});

test("an agent's span does not repeat its model calls, and a sub-agent's prompt is not the user's", () => {
  const [go, ask, done] = [say("user", "Go"), call("1", "ask"), say("assistant", "Done")];
  const [inAgent, long] = [{ parentSpanId: "s0" }, { endTimeUnixNano: "1767225603900000000" }];
  expect(
    read(
      chat(0, [go], done, {}, { "gen_ai.operation.name": "invoke_agent" }),
      chat(1, [go], ask, inAgent),
      tool(2, "ask", {}, { ...inAgent, ...long }),
      chat(3, [say("user", "Pay DE89")], say("assistant", "Ok"), { parentSpanId: "s2" }),
      chat(4, [go, ask, answer("1", "Ok")], done, inAgent),
    ),
  ).toEqual([
    "user: Go",
    ...ran("ask").slice(0, 3),
    "agent: Pay DE89",
    "assistant: Ok",
    "result ask: Ok",
    "assistant: Done",
  ]);
});

test("an attribute that was cut short is an error that names its span", () => {
  expect(() => read(span(1, { "gen_ai.input.messages": '[{"role":"us' }))).toThrow(
    "in resourceSpans[0].scopeSpans[0].spans[0]: `gen_ai.input.messages` is not valid JSON; did a limit",
  );
});
