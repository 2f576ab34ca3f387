// What the conformance test needs of each host. No call is ever run.
import type { Sandbox } from "./sandbox.ts";

/** A call of the cases, which are written with Claude Code's tools. */
export interface CaseCall {
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
  readonly output?: string;
  readonly failed?: boolean;
}

export interface Play {
  readonly session: string;
  /** An earlier call and its output, told through events alone, whatever the guard says to it. */
  report(call: CaseCall): Promise<void>;
  /** The same, in the transcript alone. */
  write(call: CaseCall): void;
  /** Proposes a call. Resolves to whether the host would run it with no question. */
  runs(call: CaseCall): Promise<boolean>;
}

export interface Player {
  /** As `--host` takes it. */
  readonly name: string;
  /** Why this host cannot make the call, or not report it as the case has it. Its case is then skipped by name. */
  exception?(call: CaseCall): string | undefined;
  /** With `spawns`, each event goes through `sasy-guard hook`. Otherwise it may go straight to the daemon. */
  start(sandbox: Sandbox, options: { readonly cwd: string; readonly spawns: boolean }): Play;
}
