// What a host says of its tools.
import type { JsonObject } from "../json.ts";
import type { Effect } from "./effect.ts";

export interface Folders {
  readonly cwd: string;
  readonly home: string;
}

/** Where a call is made, and the hosts whose tools and programs can be read there. */
export interface Place extends Folders {
  readonly toolsets: readonly Toolset[];
}

/** What one call of a tool does. */
export interface ToolMeaning {
  readonly effects?: readonly Effect[];
  /** The text that it runs in a shell, in Bash's spelling. The guard works out the effects of that. */
  readonly shell?: string | undefined;
  /** The absolute folder in which that runs, if not the call's own. */
  readonly cwd?: string | undefined;
  /** It starts `one` sub-agent, `maybe` one, or `many`, which go on starting after it has returned. */
  readonly spawns?: "one" | "maybe" | "many" | undefined;
  /** The name by which later calls address the sub-agent that it starts. */
  readonly agentName?: string | undefined;
  /** The ID or name of the agent to which it sends a message, or `*` for all. */
  readonly recipient?: string | undefined;
}

export interface ProgramCall {
  readonly name: string;
  /** Its standard input, if the command spells that out. */
  readonly input: string | undefined;
  readonly folders: Folders;
}

/**
 * A policy's functors see a call without knowing its host, and try each toolset in turn. So two hosts that share
 * the name of a tool must mean the same by it. Nothing here may look at the disk or the environment.
 */
export interface Toolset {
  /** Nothing for a tool that is not this host's. */
  meaningOf(tool: string, args: JsonObject, folders: Folders): ToolMeaning | undefined;
  /** Its command, and others that it puts in its shell. Their arguments are not commands. */
  readonly programs: readonly string[];
  /** What one of them does, where the rules should know. */
  programEffects?(args: readonly string[], call: ProgramCall): Iterable<Effect>;
  /** The usual value of a variable that it gives its shell, or reads. */
  variable?(name: string, folders: Folders): string | undefined;
}
