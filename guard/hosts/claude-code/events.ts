// Reads Claude Code's hook events.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import {
  type CallResult,
  callArguments,
  EventError,
  type HostEvent,
  type News,
  optionalText,
  parsedEvent,
} from "../../core/events.ts";
import type { HostCall } from "../../core/graph/calls.ts";
import { textIn } from "../../core/graph/text.ts";
import { type JsonObject, objectOf, parseJson } from "../../core/json.ts";
import { outputOf, textOfResponse } from "./outputs.ts";
import { isNotification } from "./prompts.ts";

const toolCall = z.object({
  tool_name: z.string().min(1),
  tool_input: callArguments,
  tool_use_id: optionalText,
  tool_response: z.unknown().optional(),
  error: z.unknown().optional(),
});

const common = z.object({
  hook_event_name: z.string().min(1),
  session_id: z.string().min(1).max(150),
  cwd: optionalText,
  transcript_path: optionalText,
  permission_mode: optionalText,
  prompt_id: optionalText,
  agent_id: optionalText,
  agent_type: optionalText,
  agent_transcript_path: optionalText,
  last_assistant_message: optionalText,
  prompt: optionalText,
  source: optionalText,
  file_path: optionalText,
  tool_calls: z.array(toolCall).optional(),
});

type ToolEvent = z.infer<typeof toolCall>;

const shellCall = z.object({ tool_input: z.object({ command: z.string() }) });
/** They concern a call that has been judged already. */
const afterTheCheck = ["PermissionRequest", "PermissionDenied"];

function callOf({ tool_use_id, tool_name, tool_input }: ToolEvent): HostCall {
  return { id: tool_use_id ?? randomUUID(), tool: tool_name, args: tool_input };
}

function proposal(value: JsonObject): News {
  const call = callOf(parsedEvent(toolCall, value));
  const isShell = ["Bash", "PowerShell"].includes(call.tool) || (call.tool === "Monitor" && !call.args.ws);
  if (isShell) parsedEvent(shellCall, value);
  return { kind: "call", call };
}

function resultOf(event: ToolEvent, outcome: "returned" | "failed" | "unsure"): CallResult {
  const { tool_name: tool, tool_response: response, error } = event;
  const text =
    outcome === "returned"
      ? textOfResponse(tool, response)
      : textIn(outcome === "failed" ? (error ?? response) : response);
  return {
    call: callOf(event),
    ...outputOf(text, outcome, objectOf(response)),
    firstHand: outcome !== "unsure",
  };
}

function newsOf(event: z.infer<typeof common>, value: JsonObject): News {
  const { hook_event_name: name, prompt, file_path: path } = event;
  switch (name) {
    case "PreToolUse":
      return proposal(value);
    case "PreSkillShellCommand":
      return proposal({ tool_name: "Bash", ...value });
    case "PostToolUse":
      return { kind: "results", results: [resultOf(parsedEvent(toolCall, value), "returned")] };
    case "PostToolUseFailure":
      return { kind: "results", results: [resultOf(parsedEvent(toolCall, value), "failed")] };
    case "PostToolBatch":
      return { kind: "results", results: (event.tool_calls ?? []).map((each) => resultOf(each, "unsure")) };
    case "UserPromptSubmit":
      return prompt
        ? { kind: "prompt", text: prompt, role: isNotification(prompt) ? "agent" : "user" }
        : { kind: "other" };
    case "InstructionsLoaded":
      return path ? { kind: "instructions", path } : { kind: "other" };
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
      if (afterTheCheck.includes(name) || !("tool_name" in value || "tool_input" in value))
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
