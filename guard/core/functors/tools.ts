// What a call of any tool does, as far as its name and arguments show.
import type { JsonObject } from "../json.ts";
import { type Act, type Effect, qualified } from "./effect.ts";
import { mcpTool } from "./mcp.ts";
import { shellActs } from "./shell/acts.ts";
import type { Place, ToolMeaning } from "./toolset.ts";

export function meaningOf(
  { tool, args }: { readonly tool: string; readonly args: JsonObject },
  place: Place,
): ToolMeaning {
  for (const toolset of place.toolsets) {
    const meaning = toolset.meaningOf(tool, args, place);
    if (meaning) return meaning;
  }
  return mcpTool(tool, args, place) ?? {};
}

export function actsOf(tool: string, args: JsonObject, place: Place): Act[] {
  const { effects = [], shell, cwd = place.cwd } = meaningOf({ tool, args }, place);
  const own: Effect[] = shell === undefined ? [...effects] : [...effects, ["RunsShell", shell]];
  const acts = qualified(own).map((effect): Act => [0, effect]);
  return shell === undefined ? acts : [...acts, ...shellActs(shell, { ...place, cwd })];
}
