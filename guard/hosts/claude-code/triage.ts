import type { Triage } from "../../core/protocol.ts";

/** The events whose answer decides whether a tool runs. */
export const gateEvents: readonly string[] = ["PreToolUse", "PreSkillShellCommand"];

/** Events that only report, and the status for a failure. With 1 the host shows it and goes on. */
const reportingEvents = new Map([
  ["PostToolUse", 2],
  ["PostToolUseFailure", 2],
  ["PostToolBatch", 1],
  ["SessionStart", 1],
  ["SessionEnd", 1],
  ["UserPromptSubmit", 1],
  ["InstructionsLoaded", 1],
  ["SubagentStart", 1],
  ["SubagentStop", 1],
]);

export const triageClaudeCode: Triage = ({ hook_event_name: name, session_id: session }) => ({
  session,
  status: reportingEvents.get(String(name)),
  isEnd: name === "SessionEnd",
});
