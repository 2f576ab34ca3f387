// A result's text is what the model read.
import { asMcpResult, type ResultContent, readMcpResult } from "../../../adapters/core/result.ts";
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
  const mcp = isParts(value) ? undefined : asMcpResult(envelopeIn(value));
  const read: ResultContent = mcp
    ? readMcpResult(mcp)
    : { text: textOf(value, skip), failed: fieldsIn(value).isError === true };
  return {
    ...result,
    text: read.text,
    metadata: parsed(read.metadata),
    outcome: failed || read.failed ? "failed" : "returned",
  };
}

const envelopeStart = /^\s*(\[\s*)?\{\s*"(content|structuredContent|isError|_?meta|type)"/;

/** Many loops hand the model an MCP result as JSON text, and Python writes its absent fields as null. */
function envelopeIn(written: unknown): unknown {
  const withoutNulls = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(withoutNulls);
    if (!isObject(value)) return value;
    const present = Object.entries(value).filter(([, member]) => member !== null);
    return Object.fromEntries(
      present.map(([key, member]) => [key, key === "content" ? withoutNulls(member) : member]),
    );
  };
  return withoutNulls(typeof written === "string" && envelopeStart.test(written) ? parsed(written) : written);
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

const partKeys =
  /^(type|source(_type)?|data|ur[il]|image_url|resource|base64|file_?(data|id|url|name)|(mime|media)_?type|detail|title|context|citations|cache_control|annotations|_?meta|providerOptions|extras|id)$/i;

/** A tool's own rows may have a `type` too, and must be kept whole. */
function isPart(value: unknown): boolean {
  const part = fieldsIn(value);
  const { type } = part;
  if (textTypes.has(type)) return typeof part.text === "string";
  if (type === "search_result") return Array.isArray(part.content);
  if (type === "tool_reference" || type === "browser_state") return true;
  // A listing of files has names and sizes too.
  const isBare = Object.keys(part).every((key) => partKeys.test(key));
  return (
    media.test(String(type)) && payloads.some((key) => key in part) && (isBare || type === "resource_link")
  );
}

function isParts(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0 && value.every(isPart);
}

function textOf(value: unknown, skip: Skip): string {
  if (typeof value === "string") return value;
  if (value === undefined || value === null) return "";
  return isParts(value) ? textOfParts(value, skip) : JSON.stringify(value);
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
