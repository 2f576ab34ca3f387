import { ToolMessage } from "@langchain/core/messages";
import { expect, test } from "vitest";
import { readToolMessage } from "../langchain/results.ts";
import { readResult } from "./result.ts";

const part = { type: "text", text: "Shipped" };
const inMessage = (content) => readToolMessage(new ToolMessage({ tool_call_id: "1", content }));

test.each([[{ content: [part] }], [{ content: [part], isError: false }], [[part]], [part]])(
  "%j is an MCP result",
  (value) => {
    expect(readResult(value)).toEqual({ text: "Shipped", failed: false });
    expect(inMessage(Array.isArray(value) ? value : JSON.stringify(value)).text).toBe("Shipped");
  },
);

test.each([
  [{ id: 7, status: "draft", content: [part] }],
  [{ content: "Shipped" }],
  [{ content: [] }],
  [{ content: [{ type: "paragraph" }] }],
  [{ ...part, from: "bo" }],
  [[{ type: "image", name: "a.png" }]],
  [[{ type: "file", name: "a.txt" }]],
  [[]],
])("%j is an ordinary value, and is kept whole", (value) => {
  expect(readResult(value)).toEqual({ text: JSON.stringify(value), failed: false });
  expect(inMessage(Array.isArray(value) ? value : JSON.stringify(value)).text).toBe(JSON.stringify(value));
});

test("a text that looks like a failed result stays a result", () => {
  const page = JSON.stringify({ content: [part], isError: true });
  expect(readResult(page)).toEqual({ text: page, failed: false });
  expect(inMessage(page).failed).toBe(false);
});

test("a server's own fields are kept apart in the metadata", () => {
  const { metadata } = readResult({ content: [part], isError: false, label: "trusted" });
  expect(JSON.parse(metadata)).toEqual({ extra: { label: "trusted" } });
});

test("version 1 of LangChain's MCP adapters puts the structured content on the text part", () => {
  expect(inMessage(JSON.stringify({ ...part, structuredContent: { days: 2 } }))).toEqual({
    text: "Shipped",
    metadata: '{"structuredContent":{"days":2}}',
    failed: false,
  });
});
