// What the hook events of Claude Code and of Codex, which took their shape from it, have in common.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import {
  callArguments,
  EventError,
  type HostEvent,
  type News,
  optionalText,
  parsedEvent,
} from "../core/events.ts";
import type { HostCall } from "../core/graph/calls.ts";
import { type JsonObject, objectOf, parseJson } from "../core/json.ts";

const hookFields = z.object({
  hook_event_name: z.string().min(1),
  session_id: z.string().min(1).max(150),
  cwd: optionalText,
  transcript_path: optionalText,
  permission_mode: optionalText,
  agent_id: optionalText,
  agent_type: optionalText,
  agent_transcript_path: optionalText,
  last_assistant_message: optionalText,
  prompt: optionalText,
});
const toolCall = z.object({
  tool_name: z.string().min(1),
  tool_input: callArguments,
  tool_use_id: optionalText,
});
const withCommand = z.object({ tool_input: z.object({ command: z.string() }) });
/** They concern a call that has been judged already. */
const afterTheCheck = ["PermissionRequest", "PermissionDenied"];

export type HookFields = z.infer<typeof hookFields>;

/** A call for which `needsCommand` holds is malformed without one. */
export function callOf(value: unknown, needsCommand?: (call: HostCall) => boolean): HostCall {
  const { tool_name: tool, tool_input: args, tool_use_id: id = randomUUID() } = parsedEvent(toolCall, value);
  if (needsCommand?.({ id, tool, args })) parsedEvent(withCommand, value);
  return { id, tool, args };
}

function sharedNews(fields: HookFields, value: JsonObject): News {
  const { hook_event_name: name } = fields;
  switch (name) {
    case "SubagentStart":
      return { kind: "agent-start" };
    case "SubagentStop":
      return {
        kind: "agent-stop",
        answer: fields.last_assistant_message,
        transcript: fields.agent_transcript_path,
      };
    case "SessionStart":
      return { kind: "start" };
    case "SessionEnd":
      return { kind: "end" };
    default:
      if (afterTheCheck.includes(name) || !("tool_name" in value || "tool_input" in value))
        return { kind: "other" };
      throw new EventError(
        `\`${name}\` is an event about a tool that this release does not know; upgrade sasy`,
      );
  }
}

/** `ownNews` reads the events in which the hosts differ, and gives nothing for the rest. */
export function parseHookEvent(
  text: string,
  ownNews: (fields: HookFields, value: JsonObject) => News | undefined,
): HostEvent {
  const value = parseJson(text);
  if (value === undefined) throw new EventError("it is not JSON");
  const fields = parsedEvent(hookFields, value);
  const original = objectOf(value);
  return {
    news: ownNews(fields, original) ?? sharedNews(fields, original),
    session: fields.session_id,
    agent: fields.agent_id,
    agentType: fields.agent_type,
    cwd: fields.cwd,
    transcript: fields.transcript_path,
    permissionMode: fields.permission_mode,
    original,
  };
}
