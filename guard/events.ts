import { z } from "zod";
import { objectOf, parseJson } from "./json.ts";
import { gateEvents } from "./protocol.ts";

const optionalText = z
  .string()
  .nullish()
  .transform((text) => text || undefined)
  .optional();

const toolCall = z.object({
  tool_name: z.string().min(1),
  // Kept as it came: a copy would lose a key named `__proto__`.
  tool_input: z.custom<Readonly<Record<string, unknown>>>(
    (input) => typeof input === "object" && input !== null && !Array.isArray(input),
    "expected an object",
  ),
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

export type ToolEvent = z.infer<typeof toolCall>;

/** `call` is set on the events about one tool call. */
export type HookEvent = z.infer<typeof common> & { readonly call?: ToolEvent };

/** Input that is not a hook event. */
export class EventError extends Error {}

/** They concern a call that has been judged already. */
const afterTheCheck = ["PermissionRequest", "PermissionDenied"];
const shellTools = ["Bash", "PowerShell"];

function parsed<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    ({ path, message }) => `${path.join(".") || "the event"}: ${message}`,
  );
  throw new EventError(problems.join("; "));
}

export function parseEvent(text: string): HookEvent {
  const value = parseJson(text);
  if (value === undefined) throw new EventError("it is not JSON");
  const event = parsed(common, value);
  const name = event.hook_event_name;
  if (![...gateEvents, "PostToolUse", "PostToolUseFailure"].includes(name)) {
    const isAboutTool = ["tool_name", "tool_input"].some((key) => key in objectOf(value));
    if (!isAboutTool || afterTheCheck.includes(name)) return event;
    throw new EventError(
      `\`${name}\` is an event about a tool that this release does not know; upgrade sasy`,
    );
  }
  const call = parsed(toolCall, name === "PreSkillShellCommand" ? { tool_name: "Bash", ...value } : value);
  const isShell =
    shellTools.includes(call.tool_name) || (call.tool_name === "Monitor" && !call.tool_input.ws);
  if (gateEvents.includes(name) && isShell) {
    parsed(z.object({ tool_input: z.object({ command: z.string() }) }), call);
  }
  return { ...event, call };
}
