import type { Triage } from "../../core/protocol.ts";

/** An answer is not among them: kept for later, it would release a call that the user saw blocked. */
const reportingEvents: readonly unknown[] = [
  "tool_result",
  "input",
  "agent_end",
  "session_tree",
  "session_shutdown",
];

export const triagePi: Triage = ({ type, session }) => ({
  session,
  status: reportingEvents.includes(type) ? 1 : undefined,
  isEnd: type === "session_shutdown",
});
