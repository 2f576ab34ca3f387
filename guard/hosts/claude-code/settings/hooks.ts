// The guard's entries in a Claude Code settings file.
import type { JsonObject } from "../../../core/json.ts";
import { deadlines } from "../../../core/protocol.ts";
import { withHookEntries } from "../../../core/settings/hook-file.ts";
import { hookCommand } from "../../../core/settings/installation.ts";
import { gateEvents } from "../triage.ts";
import { parseHostSettings } from "./scopes.ts";

export const hookedEvents: readonly string[] = [
  ...gateEvents,
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "UserPromptSubmit",
  "InstructionsLoaded",
  "SubagentStart",
  "SubagentStop",
  "ConfigChange",
  "SessionStart",
  "SessionEnd",
];

export function hookFor(event: string, managed: string | undefined): JsonObject {
  const command = hookCommand(managed);
  // `|| exit 2` blocks when Node or the guard is missing, also in a host too old to know `onFailure`.
  return gateEvents.includes(event)
    ? { type: "command", command: `${command} || exit 2`, timeout: deadlines.hostSeconds, onFailure: "block" }
    : { type: "command", command, timeout: deadlines.hostSeconds };
}

export function withHooks(text: string, file: string, managed: string | undefined): string {
  // Hooks in a file that Claude Code ignores would guard nothing.
  parseHostSettings(text, file);
  return withHookEntries(text, file, new Map(hookedEvents.map((event) => [event, hookFor(event, managed)])));
}
