// Runs the real Claude Code on a scripted model, in a network namespace that holds only loopback.
import type { ModelReply } from "../mock-model.ts";
import { runIsolated } from "./isolation.ts";

/** One run of the client. `{sink}` in a script stands for a server that notes what it is sent. */
export interface Turn {
  readonly prompt?: string;
  /** The model's replies, in order. `ask` puts the question that the guard's last denial handed over. */
  readonly script: readonly (ModelReply | "ask")[];
  readonly agentScript?: readonly ModelReply[];
  /** A later turn resumes the conversation, unless it forks it or rewinds to the end of the first turn. */
  readonly from?: "fork" | "rewind";
}

export interface Scenario extends Turn {
  readonly client: string;
  readonly files: Readonly<Record<string, string>>;
  readonly later?: readonly Turn[];
  /** What the user picks in every question. Without it, nobody attends. */
  readonly answer?: string;
  readonly breaksDaemon?: boolean;
}

export interface Observations {
  /** The outputs that the main agent's model was given, in order. */
  readonly outputs: readonly { readonly text: string; readonly isError: boolean }[];
  readonly decisions: readonly { readonly call: string; readonly verdict: string }[];
  readonly sinkPaths: readonly string[];
  /** The files at the top of the project, afterwards. */
  readonly files: Readonly<Record<string, string>>;
  readonly audit: string;
}

export function runScenario(scenario: Scenario): Promise<Observations> {
  return runIsolated(new URL("inside.ts", import.meta.url), scenario);
}
