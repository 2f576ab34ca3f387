// What the record holds of a tool's value. A rule must see an MCP tool's answer, and not the envelope around it.
import { textOf } from "./text.ts";

export interface ResultContent {
  readonly text: string;
  /** What an MCP result holds beside that text, as JSON. */
  readonly metadata?: string | undefined;
  readonly failed: boolean;
}

type Fields = Readonly<Record<string, unknown>>;

/** MCP's `CallToolResult`. */
export interface McpResult extends Fields {
  readonly content?: readonly Fields[] | undefined;
}

const resultKeys = ["content", "structuredContent", "isError", "_meta", "resultType"];
const textPartKeys = ["type", "text", "annotations", "_meta"];
const mediaTypes: readonly unknown[] = ["image", "audio", "resource", "resource_link"];

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function hasOnly(value: Fields, keys: readonly string[]): boolean {
  return Object.keys(value).every((key) => keys.includes(key));
}

function isText(part: unknown): part is Fields & { readonly text: string } {
  return isFields(part) && part.type === "text" && typeof part.text === "string";
}

function isPart(part: unknown): part is Fields {
  return isText(part) || (isFields(part) && mediaTypes.includes(part.type));
}

/** A document may have `content` too, so other fields are allowed only beside one that is MCP's alone. */
function isMcpResult(value: unknown): value is McpResult {
  if (!isFields(value)) return false;
  const { content = [], structuredContent, isError } = value;
  if (!Array.isArray(content) || !content.every(isPart)) return false;
  if (structuredContent !== undefined) return true;
  if (typeof isError === "boolean") return "content" in value;
  return content.length > 0 && hasOnly(value, resultKeys);
}

/** The result that a value is, or whose `content` it is: some clients hand over only the parts, or the only part. */
export function asMcpResult(value: unknown): McpResult | undefined {
  if (isMcpResult(value)) return value;
  const content: unknown[] = Array.isArray(value) ? value : [value];
  const texts = content.filter(isText);
  const isBare = texts.length > 0 && texts.every((part) => hasOnly(part, textPartKeys));
  return isBare && content.every(isPart) ? { content } : undefined;
}

function linesOf(texts: readonly unknown[]): string {
  return texts.filter((text) => typeof text === "string" && text !== "").join("\n");
}

/** Its text parts, or else its structured content, or else the text of the resources that it embeds. */
export function readMcpResult(result: McpResult): ResultContent {
  const { content = [], structuredContent, isError, _meta, resultType: _, ...extra } = result;
  const text =
    linesOf(content.filter(isText).map((part) => part.text)) ||
    textOf(structuredContent ?? undefined) ||
    linesOf(content.map(({ resource }) => isFields(resource) && resource.text));
  const parts = content
    .filter((part) => !isText(part) || !hasOnly(part, ["type", "text"]))
    .map((part) => (isText(part) ? { ...part, text: undefined } : part));
  const metadata = textOf({
    structuredContent,
    content: parts.length > 0 ? parts : undefined,
    _meta,
    isError: isError === true || undefined,
    // Kept apart, so that a server cannot pass off a field as one that the application records.
    extra: Object.keys(extra).length > 0 ? extra : undefined,
  });
  return { text, metadata: metadata === "{}" ? undefined : metadata, failed: isError === true };
}

export function readResult(value: unknown): ResultContent {
  const result = asMcpResult(value);
  if (result !== undefined) return readMcpResult(result);
  return { text: textOf(value), failed: isFields(value) && value.isError === true };
}
