// What the extension and the daemon say to each other. The extension runs inside pi, so this imports no code.
import type { JsonObject } from "../../core/json.ts";

/** Where a pi session stands in a conversation of the guard's. Its forks and its sub-agents share the conversation. */
export interface Standing {
  readonly session: string;
  /** pi's own ID of the session, unless that is the conversation's. */
  readonly agent?: string | undefined;
  /** For a sub-agent: the `agent` that started it, or "" for the first session. */
  readonly parent?: string | undefined;
}

/** A session's entries come from pi's memory, since it may keep no file, and the agent could write to one. */
export interface NewEntries {
  /** The ID of the entry that was sent last. Absent if these are all. */
  readonly after?: string | undefined;
  readonly entries: readonly JsonObject[];
}

export interface ToolUse {
  /** The ID of the entry that holds the model's reply. */
  readonly reply: string;
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: JsonObject;
}

/** pi's events that are passed on with nothing but their name, and perhaps entries. */
export const notices = ["session_start", "input", "agent_end", "session_tree", "session_shutdown"] as const;

export type Report =
  | ({ readonly type: "tool_call" } & ToolUse)
  | ({ readonly type: "tool_result"; readonly output: unknown; readonly isError: boolean } & ToolUse)
  | { readonly type: "answer"; readonly approval: string; readonly approved: boolean }
  | { readonly type: (typeof notices)[number] };

export interface Question {
  readonly approval: string;
  readonly kind: "source" | "call";
  readonly question: string;
  readonly approve: string;
  readonly reject: string;
}

/** The answer to a call that may not run. */
export interface Block {
  readonly reason: string;
  readonly questions: readonly Question[];
}

/** In the refusal of entries that follow one which the daemon does not hold, as after a restart. */
export const missingEntries = "earlier entries of the session are missing";
