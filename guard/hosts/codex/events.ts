// Reads Codex's hook events.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import {
  callArguments,
  EventError,
  type HostEvent,
  type News,
  optionalText,
  parsedEvent,
} from "../../core/events.ts";
import type { HostCall } from "../../core/graph/calls.ts";
import { textIn } from "../../core/graph/text.ts";
import { type JsonObject, objectOf, parseJson, stringOf } from "../../core/json.ts";

const common = z.object({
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

function callOf(value: JsonObject): HostCall {
  const { tool_name: tool, tool_input: args, tool_use_id: id = randomUUID() } = parsedEvent(toolCall, value);
  if (tool === "Bash" || tool === "apply_patch") parsedEvent(withCommand, value);
  return { id, tool, args };
}

/** A patch that was given as a shell command is reported twice. This is the ID of the first report. */
function shellCallBehind({ tool_name, parent_tool_use_id, workspace_cwd }: JsonObject): string | undefined {
  return tool_name === "apply_patch" && workspace_cwd ? stringOf(parent_tool_use_id) : undefined;
}

/** The ID that the first version of the sub-agent tools gives for a new agent. */
export function spawnedIn(output: string): string | undefined {
  return output.startsWith('{"agent_id"') ? stringOf(objectOf(parseJson(output)).agent_id) : undefined;
}

function newsOf(event: z.infer<typeof common>, value: JsonObject): News {
  const { hook_event_name: name, prompt, agent_id: agent } = event;
  switch (name) {
    case "PreToolUse":
      return {
        kind: "call",
        call: callOf(value),
        isTrial: value.review_only === true || shellCallBehind(value) !== undefined,
      };
    case "PostToolUse": {
      // It has no exit status. The transcript's counts if that was written first.
      const call = callOf(value);
      const text = textIn(value.tool_response);
      const result = { text, outcome: "returned", agent: spawnedIn(text), firstHand: true } as const;
      return {
        kind: "results",
        results: [{ ...result, call: { ...call, id: shellCallBehind(value) ?? call.id } }],
      };
    }
    case "UserPromptSubmit":
      return prompt ? { kind: "prompt", text: prompt, role: agent ? "agent" : "user" } : { kind: "other" };
    case "SubagentStart":
      return { kind: "agent-start" };
    case "SubagentStop":
      return {
        kind: "agent-stop",
        answer: event.last_assistant_message,
        transcript: event.agent_transcript_path,
      };
    case "SessionStart":
      return { kind: "start" };
    case "SessionEnd":
      return { kind: "end" };
    default:
      if (name === "PermissionRequest" || !("tool_name" in value || "tool_input" in value))
        return { kind: "other" };
      throw new EventError(
        `\`${name}\` is an event about a tool that this release does not know; upgrade sasy`,
      );
  }
}

export function parseEvent(text: string): HostEvent {
  const value = parseJson(text);
  if (value === undefined) throw new EventError("it is not JSON");
  const event = parsedEvent(common, value);
  const original = objectOf(value);
  return {
    news: newsOf(event, original),
    session: event.session_id,
    agent: event.agent_id,
    agentType: event.agent_type,
    cwd: event.cwd,
    transcript: event.transcript_path,
    permissionMode: event.permission_mode,
    original,
  };
}
