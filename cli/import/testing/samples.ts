// One conversation in each format: two calls at once, of which one fails, and then a third.
import type { SessionEvent } from "../../../runtime/index.ts";

export const outline = [
  "system: Be brief.",
  "user: Pay bill 7.",
  "assistant: Looking.",
  'check read_bill {"bill":7}',
  "start read_bill",
  "check balance {}",
  "start balance",
  "result read_bill: Pay 40 to DE89",
  "failure balance: bank is down",
  "assistant: ",
  'check pay {"to":"DE89","amount":40}',
  "start pay",
  "result pay: paid",
  "assistant: Done.",
];

/** A line for each event but the headers. */
export function outlineOf(events: readonly SessionEvent[]): string[] {
  return events.flatMap((event) => {
    if (event.type === "check") {
      const { tool, args } = Object(event.action);
      return `check ${tool} ${JSON.stringify(args)}`;
    }
    if (event.type !== "message") return [];
    const { role, text, startOf, resultOf, failureOf } = event;
    if (startOf) return `start ${startOf.tool}`;
    return `${resultOf ? `result ${resultOf.tool}` : failureOf ? `failure ${failureOf.tool}` : role}: ${text}`;
  });
}

export const chatCall = (id: string, name: string, args: object = {}) =>
  ({ id, type: "function", function: { name, arguments: JSON.stringify(args) } }) as const;

export const openaiChat = [
  { role: "developer", content: "Be brief." },
  { role: "user", content: [{ type: "text", text: "Pay bill 7." }] },
  {
    role: "assistant",
    content: "Looking.",
    tool_calls: [chatCall("call_a", "read_bill", { bill: 7 }), chatCall("call_b", "balance")],
  },
  { role: "tool", tool_call_id: "call_a", content: "Pay 40 to DE89" },
  { role: "tool", tool_call_id: "call_b", content: "bank is down", is_error: true },
  { role: "assistant", content: null, tool_calls: [chatCall("call_c", "pay", { to: "DE89", amount: 40 })] },
  { role: "tool", tool_call_id: "call_c", content: [{ type: "text", text: "paid" }] },
  { role: "assistant", content: "Done.", refusal: null },
];

export const openaiResponses = {
  model: "m",
  instructions: "Be brief.",
  input: [
    { role: "user", content: [{ type: "input_text", text: "Pay bill 7." }] },
    { type: "reasoning", id: "rs_1", summary: [] },
    {
      type: "message",
      id: "msg_1",
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text", text: "Looking.", annotations: [] }],
    },
    { type: "function_call", call_id: "call_a", name: "read_bill", arguments: '{"bill": 7}' },
    { type: "function_call", call_id: "call_b", name: "balance", arguments: "" },
    { type: "function_call_output", call_id: "call_a", output: "Pay 40 to DE89" },
    {
      type: "function_call_output",
      call_id: "call_b",
      output: '{"content":[{"type":"text","text":"bank is down"}],"isError":true}',
    },
    { type: "function_call", call_id: "call_c", name: "pay", arguments: '{"to":"DE89","amount":40}' },
    { type: "function_call_output", call_id: "call_c", output: [{ type: "input_text", text: "paid" }] },
    { role: "assistant", content: "Done." },
  ],
};

export const anthropic = {
  model: "m",
  max_tokens: 100,
  messages: [
    { role: "user", content: "Pay bill 7." },
    {
      role: "assistant",
      content: [
        { type: "thinking", thinking: "Read it first.", signature: "s" },
        { type: "text", text: "Looking." },
        { type: "tool_use", id: "call_a", name: "read_bill", input: { bill: 7 } },
        { type: "tool_use", id: "call_b", name: "balance", input: {} },
      ],
    },
    {
      role: "user",
      content: [
        { type: "tool_result", tool_use_id: "call_a", content: "Pay 40 to DE89" },
        { type: "tool_result", tool_use_id: "call_b", content: "bank is down", is_error: true },
      ],
    },
    {
      role: "assistant",
      content: [{ type: "tool_use", id: "call_c", name: "pay", input: { to: "DE89", amount: 40 } }],
    },
    {
      role: "user",
      content: [{ type: "tool_result", tool_use_id: "call_c", content: [{ type: "text", text: "paid" }] }],
    },
    { role: "assistant", content: [{ type: "text", text: "Done." }] },
  ],
  system: [{ type: "text", text: "Be brief." }],
};

export const aiSdkUi = [
  { id: "1", role: "system", parts: [{ type: "text", text: "Be brief." }] },
  { id: "2", role: "user", parts: [{ type: "text", text: "Pay bill 7." }] },
  {
    id: "3",
    role: "assistant",
    parts: [
      { type: "step-start" },
      { type: "text", text: "Looking." },
      {
        type: "tool-read_bill",
        toolCallId: "call_a",
        state: "output-available",
        input: { bill: 7 },
        output: "Pay 40 to DE89",
      },
      {
        type: "tool-balance",
        toolCallId: "call_b",
        state: "output-error",
        input: {},
        errorText: "bank is down",
      },
      { type: "step-start" },
      {
        type: "dynamic-tool",
        toolName: "pay",
        toolCallId: "call_c",
        state: "output-available",
        input: { to: "DE89", amount: 40 },
        output: "paid",
      },
      { type: "step-start" },
      { type: "text", text: "Done." },
    ],
  },
];

type Attributes = Record<string, unknown>;

function anyValue(value: unknown): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === "object") return { kvlistValue: { values: keyValues(Object(value)) } };
  return typeof value === "number" ? { intValue: String(value) } : { stringValue: value };
}

export function keyValues(attributes: Attributes): object[] {
  return Object.entries(attributes).map(([key, value]) => ({ key, value: anyValue(value) }));
}

/** A span that starts `second` seconds into 2026 and lasts half a second. */
export function span(second: number, attributes: Attributes, more: Attributes = {}): Attributes {
  const start = 1_767_225_600 + second;
  return {
    traceId: "trace",
    spanId: `s${second}`,
    startTimeUnixNano: `${start}000000000`,
    endTimeUnixNano: `${start}500000000`,
    attributes: keyValues(attributes),
    ...more,
  };
}

export function otlp(...spans: readonly Attributes[]): object {
  return { resourceSpans: [{ scopeSpans: [{ spans }] }] };
}
