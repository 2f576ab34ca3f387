// Reads both the application's `ModelMessage`s and the prompt that a model is given, which differ little.
import type { ModelMessage, ToolResultPart } from "ai";
import { type Entry, type Mark, markIn, type ProposedCall, type ReplyEntry } from "../core/entry.ts";
import { append } from "../core/lists.ts";
import { readMcpResult, readResult } from "../core/result.ts";
import { textOf } from "../core/text.ts";

interface Part {
  readonly type: string;
  readonly text?: string;
  readonly toolCallId?: string;
  readonly toolName?: string;
  readonly input?: unknown;
  readonly providerExecuted?: boolean | undefined;
  readonly providerOptions?: Readonly<Record<string, unknown>> | undefined;
}

export interface Message extends Pick<Part, "providerOptions"> {
  readonly role: ModelMessage["role"];
  readonly content: string | readonly Part[];
}

function partsOf({ content }: Message): readonly Part[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function markOf(holders: readonly Pick<Part, "providerOptions">[]): Mark | undefined {
  return holders
    .map(({ providerOptions }) => markIn(providerOptions?.sasy))
    .find((mark) => mark !== undefined);
}

export function textIn(parts: readonly Part[]): string {
  return parts.map(({ type, text }) => (type === "text" ? text : "")).join("");
}

export function hasMedia(message: Message): boolean {
  return partsOf(message).some(({ type }) => type !== "text");
}

export function isLocalCall({ type, providerExecuted }: Pick<Part, "type" | "providerExecuted">): boolean {
  return type === "tool-call" && providerExecuted !== true;
}

export function callsIn(parts: readonly Part[]): ProposedCall[] {
  return parts
    .filter(isLocalCall)
    .map(({ toolCallId = "", toolName = "", input }) => ({ id: toolCallId, tool: toolName, args: input }));
}

/** An application may have joined several recorded messages into one. */
function piecesOf(message: Message): { parts: Part[]; mark: Mark | undefined }[] {
  const parts = partsOf(message);
  // Of a streamed reply's texts, only the last has the mark.
  const otherwise = markOf(message.role === "assistant" ? [...parts, message] : [message]);
  const pieces = new Map<string | undefined, Part[]>(parts.length === 0 ? [[otherwise?.token, []]] : []);
  for (const part of parts) append(pieces, (markOf([part]) ?? otherwise)?.token, part);
  return [...pieces.values()].map((parts) => ({ parts, mark: markOf(parts) ?? otherwise }));
}

function replyEntries(message: Message): ReplyEntry[] {
  return piecesOf(message).map(({ parts, mark }) => ({
    kind: "reply",
    text: textIn(parts),
    calls: callsIn(parts),
    mark,
  }));
}

function resultEntry(part: ToolResultPart): Entry {
  const { output } = part;
  const common = { kind: "result", callId: part.toolCallId, mark: markOf([part]) } as const;
  if (output.type === "execution-denied") return { ...common, text: output.reason ?? "", failed: true };
  const { text } =
    output.type === "content" ? readMcpResult({ content: output.value }) : readResult(output.value);
  return { ...common, text, wholeText: textOf(output.value), failed: output.type.startsWith("error") };
}

export function entriesOf(message: Message): Entry[] {
  const { role } = message;
  if (role === "assistant") return replyEntries(message);
  if (role !== "tool")
    return piecesOf(message).map(({ parts, mark }) => ({ kind: role, text: textIn(parts), mark }));
  return partsOf(message)
    .filter((part): part is ToolResultPart => part.type === "tool-result")
    .map(resultEntry);
}

/** The reply that made a call, if the history ends with that call's approval. */
export function approvedAsker(messages: readonly ModelMessage[], callId: string): ReplyEntry | undefined {
  const last = messages.at(-1);
  if (last?.role !== "tool") return undefined;
  const approved = last.content.flatMap((part) =>
    part.type === "tool-approval-response" && part.approved ? [part.approvalId] : [],
  );
  if (approved.length === 0) return undefined;
  const replies = messages.filter((message) => message.role === "assistant");
  const isRequested = replies.some(
    ({ content }) =>
      typeof content !== "string" &&
      content.some(
        (part) =>
          part.type === "tool-approval-request" &&
          part.toolCallId === callId &&
          approved.includes(part.approvalId),
      ),
  );
  return isRequested
    ? replies.flatMap(replyEntries).findLast(({ calls }) => calls.some(({ id }) => id === callId))
    : undefined;
}
