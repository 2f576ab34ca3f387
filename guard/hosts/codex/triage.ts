import type { Triage } from "../../core/protocol.ts";

/** Events that only report, and the status for a failure. With 2, Codex keeps the output from the model. */
const reportingEvents = new Map([
  ["PostToolUse", 2],
  ["SessionStart", 1],
  ["SessionEnd", 1],
  ["UserPromptSubmit", 1],
  ["SubagentStart", 1],
  ["SubagentStop", 1],
]);

export const hookedEvents: readonly string[] = ["PreToolUse", ...reportingEvents.keys()];

export const triageCodex: Triage = ({ hook_event_name: name, session_id: session }) => ({
  session,
  status: reportingEvents.get(String(name)),
  isEnd: name === "SessionEnd",
});
