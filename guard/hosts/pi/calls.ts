// pi's calls and outputs in the core's terms, whether an event or a session's entry tells of them.
import type { HostCall } from "../../core/graph/calls.ts";
import { textIn } from "../../core/graph/text.ts";
import { type JsonObject, listOf, objectOf } from "../../core/json.ts";
import { fileTools, plainPath } from "./tools.ts";

const shellFailure = /\n\nCommand (?:exited|timed out|aborted|terminated)/;

/** Some providers number the calls of each reply from zero, so the reply is part of the ID. */
export function callId(reply: string, toolCallId: unknown): string {
  return `${reply}:${toolCallId}`;
}

export function callOf(id: string, tool: string, args: JsonObject): HostCall {
  const { path } = args;
  const hasPath = fileTools.includes(tool) && typeof path === "string";
  return { id, tool, args: hasPath ? { ...args, path: plainPath(path) } : args };
}

/** Text, or a list of blocks, without its pictures. */
export function textOfContent(content: unknown): string {
  if (!Array.isArray(content)) return textIn(content);
  return textIn(listOf(content).filter((block) => objectOf(block).type !== "image"));
}

/** Whether an error is the guard's own block. A command that only prints such words is followed by pi's remark. */
export function isBlock(content: unknown): boolean {
  const text = textOfContent(content);
  return /^sasy-guard (?:blocked this|could not judge)/.test(text) && !shellFailure.test(text);
}
