// The part of pi's extension API that the guard uses, as of pi 1.10.
import type { JsonObject } from "../../../core/json.ts";

export interface SessionEntry extends JsonObject {
  readonly id: string;
  readonly parentId: string | null;
}

export interface Context {
  readonly cwd: string;
  readonly hasUI: boolean;
  readonly signal?: AbortSignal | undefined;
  readonly ui: {
    select(title: string, options: string[], settings: object): Promise<string | undefined>;
  };
  readonly sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getEntries(): readonly SessionEntry[];
    getEntry(id: string): SessionEntry | undefined;
    getLeafId(): string | null;
  };
}

export interface ToolCallEvent {
  readonly toolCallId: string;
  /** Set if another tool made the call, as a script of code mode does. */
  readonly parentToolCallId?: string;
  readonly toolName: string;
  readonly input: JsonObject;
}

export interface ToolResultEvent extends ToolCallEvent {
  readonly content: readonly unknown[];
  readonly structuredContent?: unknown;
  readonly isError: boolean;
}

export interface ExtensionApi {
  on<Event>(name: string, handler: (event: Event, context: Context) => unknown): void;
  appendEntry(customType: string, data: unknown): void;
}
