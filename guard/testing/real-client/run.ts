// Runs the real Claude Code on a scripted model, in a network namespace that holds only loopback.
import { fileURLToPath } from "node:url";
import { projectRoot } from "../../../testing/paths.ts";
import type { ModelReply } from "../mock-model.ts";
import { runProgram } from "../sandbox.ts";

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

export async function runScenario(scenario: Scenario): Promise<Observations> {
  const inside = fileURLToPath(new URL("inside.ts", import.meta.url));
  const command = [
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "sh",
    process.execPath,
    "--import",
    "tsx",
    inside,
  ];
  const namespaces = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const environment = { PATH: `${process.env.PATH}:/usr/sbin` };
  const { status, stdout, stderr } = await runProgram(
    "unshare",
    [...namespaces, ...command],
    projectRoot,
    environment,
    JSON.stringify(scenario),
  );
  if (status !== 0) throw new Error(`the client could not be run in isolation: ${stderr}`);
  return JSON.parse(stdout);
}
