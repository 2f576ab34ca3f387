// What a call of any tool does, as far as its name and arguments show.
import { type JsonObject, listOf, objectOf, stringOf } from "../json.ts";
import { type Act, type Effect, lineCount, writing } from "./effect.ts";
import { hostOf } from "./hosts.ts";
import { absolutePath, type Place } from "./paths.ts";
import { shellActs } from "./shell/acts.ts";
import { fromPowerShell } from "./shell/powershell.ts";

/** The verb of an MCP tool is guessed from its name, as in `mcp__filesystem__write_file`. */
function isMcp(tool: string, verbs: RegExp): boolean {
  return tool.startsWith("mcp__") && verbs.test(tool.slice(tool.lastIndexOf("__") + 2));
}

function textsIn(object: JsonObject, ...keys: string[]): string[] {
  return keys.flatMap((key) => object[key]).filter((value) => typeof value === "string");
}

function* editing(path: string, args: JsonObject): Iterable<Effect> {
  const changes = [args, ...listOf(args.edits).map(objectOf)].map((change) => ({
    before: textsIn(change, "old_string", "oldText").join("\n"),
    after: textsIn(change, "content", "new_string", "new_source", "newText").join("\n"),
  }));
  const lines = changes.reduce(
    (sum, { before, after }) => sum + Math.max(lineCount(before), lineCount(after)),
    0,
  );
  yield* writing(path, changes.map(({ after }) => after).join("\n"), lines);
}

function* fileEffects(tool: string, args: JsonObject, place: Place): Iterable<Effect> {
  const pathsIn = (...keys: string[]): string[] =>
    textsIn(args, ...keys).map((path) => absolutePath(path, place));
  const named = pathsIn("file_path", "notebook_path", "path", "paths", "source", "destination");
  if (/^(?:Write|Edit|MultiEdit|NotebookEdit)$/.test(tool) || isMcp(tool, /write|edit|create|move|delete/i)) {
    for (const path of named) yield* editing(path, args);
  } else if (/^(?:Read|NotebookRead|Grep)$/.test(tool) || isMcp(tool, /read|view|get_file/i)) {
    for (const path of named) yield ["Reads", path];
    const glob = stringOf(args.glob);
    if (glob) yield ["Reads", absolutePath(glob, { ...place, cwd: named[0] ?? place.cwd })];
  }
}

function* networkEffects(tool: string, args: JsonObject): Iterable<Effect> {
  if (tool === "WebFetch" || isMcp(tool, /fetch|browse|navigate|scrape|crawl|http|request$/i)) {
    for (const url of textsIn(args, "url", "urls")) yield ["Fetches", hostOf(url)];
  }
  if (tool === "Monitor")
    for (const url of textsIn(objectOf(args.ws), "url")) yield ["Connects", hostOf(url)];
}

/** What a call runs in a shell, in Bash's spelling. */
export function shellTextOf(tool: string, args: JsonObject): string | undefined {
  const runsShell =
    /^(?:Bash|PowerShell|Monitor)$/.test(tool) || isMcp(tool, /bash|shell|terminal|exec|run|start/i);
  const command = runsShell ? stringOf(args.command) : undefined;
  return command !== undefined && tool === "PowerShell" ? fromPowerShell(command) : command;
}

export function actsOf(tool: string, args: JsonObject, place: Place): Act[] {
  const own = [...fileEffects(tool, args, place), ...networkEffects(tool, args)].map(
    (effect): Act => [0, effect],
  );
  const text = shellTextOf(tool, args);
  return text === undefined ? own : [...own, ...shellActs(text, place)];
}
