// Reads Claude Code's hook events.
import type { CallResult, HostEvent, News } from "../../core/events.ts";
import type { HostCall } from "../../core/graph/calls.ts";
import { textIn } from "../../core/graph/text.ts";
import { type JsonObject, listOf, objectOf, stringOf } from "../../core/json.ts";
import { callOf, type HookFields, parseHookEvent } from "../hook-events.ts";
import { outputOf, textOfResponse } from "./outputs.ts";
import { isNotification } from "./prompts.ts";

function runsShell({ tool, args }: HostCall): boolean {
  return tool === "Bash" || tool === "PowerShell" || (tool === "Monitor" && !args.ws);
}

function resultOf(value: unknown, outcome: "returned" | "failed" | "unsure"): CallResult {
  const call = callOf(value);
  const { tool_response: response, error } = objectOf(value);
  const text =
    outcome === "returned"
      ? textOfResponse(call.tool, response)
      : textIn(outcome === "failed" ? (error ?? response) : response);
  return { call, ...outputOf(text, outcome, objectOf(response)), firstHand: outcome !== "unsure" };
}

function newsOf({ hook_event_name: name, prompt }: HookFields, value: JsonObject): News | undefined {
  switch (name) {
    case "PreToolUse":
      return { kind: "call", call: callOf(value, runsShell) };
    case "PreSkillShellCommand":
      return { kind: "call", call: callOf({ tool_name: "Bash", ...value }, runsShell) };
    case "PostToolUse":
      return { kind: "results", results: [resultOf(value, "returned")] };
    case "PostToolUseFailure":
      return { kind: "results", results: [resultOf(value, "failed")] };
    case "PostToolBatch":
      return { kind: "results", results: listOf(value.tool_calls).map((each) => resultOf(each, "unsure")) };
    case "UserPromptSubmit":
      return prompt
        ? { kind: "prompt", text: prompt, role: isNotification(prompt) ? "agent" : "user" }
        : undefined;
    case "InstructionsLoaded": {
      const path = stringOf(value.file_path);
      return path ? { kind: "instructions", path } : undefined;
    }
    default:
      return undefined;
  }
}

export function parseEvent(text: string): HostEvent {
  return parseHookEvent(text, newsOf);
}
