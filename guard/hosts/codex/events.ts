// Reads Codex's hook events.
import type { HostEvent, News } from "../../core/events.ts";
import type { HostCall } from "../../core/graph/calls.ts";
import { textIn } from "../../core/graph/text.ts";
import { type JsonObject, objectOf, parseJson, stringOf } from "../../core/json.ts";
import { callOf, type HookFields, parseHookEvent } from "../hook-events.ts";

function takesCommand({ tool }: HostCall): boolean {
  return tool === "Bash" || tool === "apply_patch";
}

/** A patch that was given as a shell command is reported twice. This is the ID of the first report. */
function shellCallBehind({ tool_name, parent_tool_use_id, workspace_cwd }: JsonObject): string | undefined {
  return tool_name === "apply_patch" && workspace_cwd ? stringOf(parent_tool_use_id) : undefined;
}

/** The ID that the first version of the sub-agent tools gives for a new agent. */
export function spawnedIn(output: string): string | undefined {
  return output.startsWith('{"agent_id"') ? stringOf(objectOf(parseJson(output)).agent_id) : undefined;
}

function newsOf(
  { hook_event_name: name, prompt, agent_id: agent }: HookFields,
  value: JsonObject,
): News | undefined {
  switch (name) {
    case "PreToolUse":
      return {
        kind: "call",
        call: callOf(value, takesCommand),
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
      return prompt ? { kind: "prompt", text: prompt, role: agent ? "agent" : "user" } : undefined;
    default:
      return undefined;
  }
}

export function parseEvent(text: string): HostEvent {
  return parseHookEvent(text, newsOf);
}
