// A result's text is what the model read.
import type { Fields } from "../../../runtime/input/fields.ts";
import type { LoggedResult, Skip } from "../turn.ts";
import { fieldsIn, isObject, nameIn, parsed, skipPart, textTypes } from "./parts.ts";

export interface WrittenResult {
  readonly callId: unknown;
  readonly tool?: unknown;
  /** Text, a list of parts, an MCP result, or any other JSON value. */
  readonly value: unknown;
  readonly failed?: boolean;
}

export function resultOf({ callId, tool, value, failed }: WrittenResult, skip: Skip): LoggedResult {
  const result = { kind: "result", callId: nameIn(callId), tool: nameIn(tool) } as const;
  const envelope = mcpResultIn(value);
  if (envelope === undefined) {
    return { ...result, text: textOf(value, skip), outcome: failed ? "failed" : "returned" };
  }
  const { content, ...metadata } = envelope;
  const text =
    (Array.isArray(content) ? textOfParts(content, skip) : "") || textOf(envelope.structuredContent, skip);
  return {
    ...result,
    text,
    outcome: failed || envelope.isError === true ? "failed" : "returned",
    metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
  };
}

const mcpFields = new Set(["content", "structuredContent", "isError", "_meta", "meta"]);

/** Many loops hand the model the whole result as JSON text. */
function mcpResultIn(written: unknown): Fields | undefined {
  const mayBe =
    typeof written !== "string" || /^\s*\{\s*"(content|structuredContent|isError|_?meta)"/.test(written);
  const value = mayBe ? parsed(written) : undefined;
  if (!isObject(value) || !Object.keys(value).every((key) => mcpFields.has(key))) return undefined;
  const { content = [], structuredContent, isError } = value;
  const isMarked = structuredContent !== undefined || isError !== undefined;
  if (!Array.isArray(content) || !content.every(isPart)) return undefined;
  return content.length > 0 || isMarked ? value : undefined;
}

const media = /^((input_)?(image|audio|file)([-_](url|data|id|file-id))?|media|document|resource(_link)?)$/;
const payloads = [
  "source",
  "data",
  "url",
  "uri",
  "image_url",
  "resource",
  "base64",
  "file_data",
  "file_id",
  "fileId",
];

/** A tool's own rows may have a `type` too, and must be kept whole. */
function isPart(value: unknown): boolean {
  const part = fieldsIn(value);
  const { type } = part;
  if (textTypes.has(type)) return typeof part.text === "string";
  if (type === "search_result") return Array.isArray(part.content);
  return media.test(String(type)) && payloads.some((key) => key in part);
}

function textOf(value: unknown, skip: Skip): string {
  if (typeof value === "string") return value;
  if (value === undefined || value === null) return "";
  const isParts = Array.isArray(value) && value.length > 0 && value.every(isPart);
  return isParts ? textOfParts(value, skip) : JSON.stringify(value);
}

function textOfParts(parts: readonly unknown[], skip: Skip): string {
  const texts = parts.flatMap((written): unknown[] => {
    const { type, text, source, title, content, resource } = fieldsIn(written);
    const document = fieldsIn(source);
    if (textTypes.has(type)) return [text];
    if (type === "search_result") return [title, source, textOf(content, skip)];
    if (document.type === "text") return [document.data];
    if (document.type === "content") return [textOf(document.content, skip)];
    const embedded = fieldsIn(resource).text;
    return embedded === undefined ? skipPart(type, skip) : [embedded];
  });
  return texts.join("\n");
}
