// LangChain spreads an MCP result over a message's content and artifact, so it is put together again here.
import type { ToolMessage } from "@langchain/core/messages";
import { asMcpResult, type McpResult, type ResultContent, readMcpResult } from "../core/result.ts";
import { textOf } from "../core/text.ts";

type Block = Readonly<Record<string, unknown>>;

const blockTypes: readonly unknown[] = ["text", "image", "image_url", "audio", "file"];
const artifactTypes = /^(mcp_\w+|text|image|audio|resource|resource_link)$/;

/** A tool's value that is no string reaches the message as JSON. */
function resultInJson(text: string): McpResult | undefined {
  if (!/^\{.*"(text|structuredContent)":/s.test(text)) return undefined;
  try {
    const value = JSON.parse(text);
    // Version 1 of the MCP adapters puts these on the only text part.
    const { structuredContent, meta, ...part } = value;
    const bare = part.type === "text" ? asMcpResult(part) : undefined;
    return bare === undefined ? asMcpResult(value) : { ...bare, structuredContent, _meta: meta };
  } catch {
    return undefined;
  }
}

function mcpArtifacts({ artifact }: ToolMessage): Block[] {
  const isMcp = Array.isArray(artifact) && artifact.every((block) => artifactTypes.test(block?.type));
  return isMcp ? artifact : [];
}

function mcpResultOf(message: ToolMessage): McpResult | undefined {
  const { content } = message;
  const inJson = typeof content === "string" ? resultInJson(content) : undefined;
  if (inJson !== undefined) return inJson;
  const blocks: readonly Block[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
  const artifacts = mcpArtifacts(message);
  // LangChain takes any list of objects with a `type` for content blocks, a listing of files included.
  const isContent =
    blocks.some(({ type }) => type === "text") && blocks.every(({ type }) => blockTypes.includes(type));
  if (!isContent && artifacts.length === 0) return undefined;
  const dataOf = (type: string) => artifacts.find((block) => block.type === type)?.data;
  const hidden = artifacts
    .filter(({ type }) => type !== "mcp_structured_content" && type !== "mcp_meta")
    .map((block) => (block.type === "mcp_content" ? (block.data as Block) : block));
  return {
    content: [...blocks, ...hidden.filter(({ type }) => type !== "text")],
    structuredContent: dataOf("mcp_structured_content"),
    _meta: dataOf("mcp_meta"),
  };
}

/** The message's content with nothing taken out. */
export function wholeText({ content, text }: ToolMessage): string {
  if (typeof content === "string") return content;
  return content.length > 0 && content.every(({ type }) => type === "text") ? text : textOf(content);
}

export function readToolMessage(message: ToolMessage): ResultContent {
  const result = mcpResultOf(message);
  const read = result === undefined ? { text: wholeText(message) } : readMcpResult(result);
  return { ...read, failed: message.status === "error" };
}
