import type { Triage } from "../../core/protocol.ts";
import { notices } from "./messages.ts";

/** An answer is not among them: kept for later, it would release a call that the user saw blocked. */
const reportingEvents: readonly unknown[] = ["tool_result", ...notices];

export const triagePi: Triage = ({ type, session }) => ({
  session,
  status: reportingEvents.includes(type) ? 1 : undefined,
  isEnd: type === "session_shutdown",
});
