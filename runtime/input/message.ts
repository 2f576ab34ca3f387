import type { ToolFact } from "../evaluator/world.ts";
import { type Content, none } from "../graph/content.ts";
import type { Role } from "../message.ts";
import {
  checkNothingLost,
  checkSize,
  type Fields,
  fieldsOf,
  jsonText,
  listOf,
  optionalString,
  stringOf,
  stringsOf,
  wrongType,
} from "./fields.ts";

/** A valid message that shares nothing with the caller's. Its inputs have not been looked up yet. */
export interface Draft extends Content {
  readonly inherit: string | undefined;
  readonly inputs: readonly string[];
}

export const messageFields: readonly string[] = [
  "role",
  "text",
  "inputs",
  "inherit",
  "agent",
  "toolCalls",
  "resultOf",
  "key",
  "failureOf",
  "startOf",
  "entity",
  "metadata",
];
const callFields = ["tool", "args"];

export function readMessage(message: unknown, sizeLimit: number): Draft {
  const draft = draftOf(fieldsOf(message, "a message", messageFields));
  checkSize(sizeOf(draft), "the message", sizeLimit);
  return draft;
}

export function readMessages(messages: unknown, sizeLimit: number): Draft[] {
  return listOf(messages, "`messages`", (message) => readMessage(message, sizeLimit));
}

export function draftOf(fields: Fields): Draft {
  const { toolCalls, metadata, inputs } = fields;
  return {
    role: roleOf(fields.role),
    contents: optionalString(fields.text, "`text`") ?? "",
    agent: optionalString(fields.agent, "`agent`") ?? "",
    entity: optionalString(fields.entity, "`entity`") ?? "",
    toolCalls:
      toolCalls === undefined || toolCalls === null ? none : listOf(toolCalls, "`toolCalls`", callOf),
    result: optionalCall(fields.resultOf, "`resultOf`"),
    started: optionalCall(fields.startOf, "`startOf`"),
    failure: optionalCall(fields.failureOf, "`failureOf`"),
    metadata: metadata === undefined ? undefined : metadataText(metadata),
    key: optionalString(fields.key, "`key`"),
    inherit: optionalString(fields.inherit, "`inherit`"),
    inputs: inputs === undefined ? none : stringsOf(inputs, "`inputs`"),
  };
}

function metadataText(metadata: unknown): string {
  const text = jsonText(metadata, "`metadata`");
  checkNothingLost(metadata, text, "`metadata`");
  return text;
}

function roleOf(role: unknown): Role {
  if (role === "assistant" || role === "tool" || role === "user" || role === "system" || role === "agent")
    return role;
  throw wrongType("`role`", "user, assistant, system, tool or agent", role);
}

function callOf(call: unknown, what = "a tool call"): ToolFact {
  const { tool, args } = fieldsOf(call, what, callFields);
  return { tool: stringOf(tool, "`tool`"), args: args === undefined ? "{}" : jsonText(args, "`args`") };
}

function optionalCall(call: unknown, what: string): ToolFact | undefined {
  return call === undefined || call === null ? undefined : callOf(call, what);
}

/** All that a message names as its inputs. */
export function namesIn({ inherit, inputs }: Draft): readonly string[] {
  return inherit === undefined ? inputs : [inherit, ...inputs];
}

export function sizeOf(content: Content): number {
  let size = content.contents.length + content.agent.length + content.entity.length;
  size += (content.metadata?.length ?? 0) + (content.key?.length ?? 0);
  for (let at = 0; at < content.toolCalls.length; at++) size += callSize(content.toolCalls[at]);
  return size + callSize(content.result) + callSize(content.started) + callSize(content.failure);
}

function callSize(call: ToolFact | undefined): number {
  return call === undefined ? 0 : call.tool.length + call.args.length;
}
