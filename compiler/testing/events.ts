// Short ways to write session-file events.
import type { SessionEvent } from "../../runtime/log/events.ts";

export const header: SessionEvent = { type: "session", version: 1 };

export function said(id: string, text: string, ...inputs: string[]): SessionEvent {
  return { type: "message", id, role: "assistant", text, inputs };
}

export function result(id: string, tool: string, args: object, ...inputs: string[]): SessionEvent {
  return { type: "message", id, role: "tool", resultOf: { tool, args }, inputs };
}

export function check(tool: string, args: object, ...inputs: string[]): SessionEvent {
  return { type: "check", action: { tool, args }, inputs };
}
