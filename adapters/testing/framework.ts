import type { Caller } from "../core/public.ts";
import type { Bench, Script } from "./bench.ts";
import type { Shop } from "./shop.ts";

export const summary = "A report was read";

export interface AgentPlan {
  readonly script: Script;
  /** Each is a tool of that name, which takes a `request`. */
  readonly subAgents?: Readonly<Record<string, Script>>;
  /** `trimmed` shows the model the last two messages. `summarised` replaces all before a second user message. */
  readonly history?: "trimmed" | "summarised";
  /** Offers the model the framework's `providerTool`. */
  readonly search?: boolean;
  /** Offers the tools of this server, through the framework's own MCP client. */
  readonly mcp?: Shop;
  /** Stops the run. */
  readonly signal?: AbortSignal;
}

/** A person's message, or their answer to the call that waits. */
export type Input = string | { readonly approved: boolean };

/** Builds the agent anew for each input, so only what the framework saves carries over. Gives whether a call waits. */
export type Chat = (input: Input, plan: AgentPlan, caller: Caller) => Promise<boolean>;

export interface Framework {
  /** Whether it has an approval flow. */
  readonly pauses: boolean;
  readonly streams: boolean;
  readonly providerTool?: string;
  chat(bench: Bench, streamed: boolean): Chat;
}
