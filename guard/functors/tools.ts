// What a call of any tool does, as far as its name and arguments show.
import { claudeCodeTool } from "../hosts/claude-code/tools.ts";
import type { JsonObject } from "../json.ts";
import { type Act, type Effect, qualified } from "./effect.ts";
import { mcpTool } from "./mcp.ts";
import type { Place } from "./paths.ts";
import { shellActs } from "./shell/acts.ts";

/** What a call runs in a shell, in Bash's spelling. */
export function shellTextOf(tool: string, args: JsonObject): string | undefined {
  const place = { cwd: "/", home: "/" };
  return (claudeCodeTool(tool, args, place) ?? mcpTool(tool, args, place))?.shell;
}

export function actsOf(tool: string, args: JsonObject, place: Place): Act[] {
  const { effects = [], shell } = claudeCodeTool(tool, args, place) ?? mcpTool(tool, args, place) ?? {};
  const own: Effect[] = shell === undefined ? [...effects] : [...effects, ["RunsShell", shell]];
  return [
    ...qualified(own).map((effect): Act => [0, effect]),
    ...(shell === undefined ? [] : shellActs(shell, place)),
  ];
}
