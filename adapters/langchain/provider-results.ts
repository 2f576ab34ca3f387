// LangChain translates only some of the tools that providers run, so their own shapes are read too.
import type { AIMessage } from "@langchain/core/messages";
import type { ProviderResult } from "../core/conversation.ts";

type Block = Readonly<Record<string, unknown>>;

const callTypes = /^(server_tool_(call|use)|mcp_tool_use)$/;
const resultTypes =
  /_tool_(call_)?result$|_search_call$|^(mcp|code_interpreter|image_generation)_call$|^codeExecutionResult$/;
/** Where Gemini, Perplexity, Groq and OpenAI's chat completions say what they fetched. */
const fetchedFields = [
  "groundingMetadata",
  "grounding_metadata",
  "urlContextMetadata",
  "url_context_metadata",
  "citations",
  "search_results",
  "executed_tools",
  "annotations",
];

function listIn(value: unknown): Block[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "object" && item !== null) : [];
}

function blocksOf({ content, additional_kwargs }: AIMessage): Block[] {
  return [...listIn(content), ...listIn(additional_kwargs.tool_outputs)].map((block) =>
    block.type === "non_standard" ? ((block.value ?? block) as Block) : block,
  );
}

function toolResults(blocks: readonly Block[]): ProviderResult[] {
  const callOf = (result: Block) => result.toolCallId ?? result.tool_use_id;
  const calls = blocks.filter(({ type }) => callTypes.test(String(type)));
  const results = blocks.filter(({ type }) => resultTypes.test(String(type)));
  return [
    ...calls.map(({ id, name }) => ({
      tool: String(name),
      value: results.find((result) => callOf(result) === id),
    })),
    ...results
      .filter((result) => !calls.some(({ id }) => id === callOf(result)))
      .map((value) => ({ tool: String(value.name ?? value.type), value })),
  ];
}

export function providerResultsOf(message: AIMessage): ProviderResult[] {
  const blocks = blocksOf(message);
  const ran = toolResults(blocks);
  const fields: Block = { ...message.response_metadata, ...message.additional_kwargs };
  const fetched = fetchedFields
    .filter((field) => Object.keys(fields[field] ?? {}).length > 0)
    .map((field) => ({ tool: field, value: fields[field] }));
  const cited = blocks
    .flatMap((block) => listIn(block.annotations ?? block.citations))
    .filter(({ url }) => url);
  const results = [...ran, ...fetched];
  return results.length === 0 && cited.length > 0 ? [{ tool: "citations", value: cited }] : results;
}
