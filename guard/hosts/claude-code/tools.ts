// What Claude Code's own tools do. The Agent SDK's `sdk-tools.d.ts` lists them with their arguments.
import type { Effect } from "../../core/functors/effect.ts";
import { hostOf } from "../../core/functors/hosts.ts";
import { editing, fetching, pathsIn, reading, searching, textsIn } from "../../core/functors/meaning.ts";
import { fromPowerShell } from "../../core/functors/shell/powershell.ts";
import type { Folders, ToolMeaning, Toolset } from "../../core/functors/toolset.ts";
import { type JsonObject, listOf, objectOf, parseJson, stringOf } from "../../core/json.ts";

/** Where the tools that upload, or run elsewhere, send their data. */
const connects: Effect = ["Connects", "claude.ai"];

const spawning = new Map<string, ToolMeaning["spawns"]>([
  ["Agent", "one"],
  ["Task", "one"],
  ["Skill", "maybe"],
  ["Workflow", "many"],
]);

function edits(args: JsonObject, place: Folders): Effect[] {
  const changes = [args, ...listOf(args.edits).map(objectOf)].map((change) => ({
    before: textsIn(change, "old_string").join("\n"),
    after: textsIn(change, "content", "new_string", "new_source").join("\n"),
  }));
  return pathsIn(args, place, "file_path", "notebook_path").flatMap((path) => editing(path, changes));
}

function uploads(args: JsonObject, place: Folders): Effect[] {
  return [
    connects,
    ...pathsIn(args, place, "file_path", "file_paths", "local_path").flatMap((path) => reading(path)),
  ];
}

function delegates(args: JsonObject, key: string): Effect[] {
  return textsIn(args, key).map((name) => ["Delegates", name]);
}

/** An action that is not known to be harmless counts as sending, so that a new one does too. */
function effectsOf(tool: string, args: JsonObject, place: Folders): Effect[] | undefined {
  const action = stringOf(args.action ?? args.method) ?? "";
  switch (tool) {
    case "Write":
    case "Edit":
    case "MultiEdit":
    case "NotebookEdit":
      return edits(args, place);
    case "Read":
    case "NotebookRead":
      return pathsIn(args, place, "file_path", "notebook_path").flatMap((path) => reading(path));
    case "Grep": {
      const lists = args.output_mode === "files_with_matches" || args.output_mode === "count";
      return searching(stringOf(args.path), stringOf(args.glob), lists ? "names" : "matches", place);
    }
    case "WebFetch":
      return [["ReadsWeb"], ...textsIn(args, "url").flatMap(fetching)];
    case "WebSearch":
      return [["ReadsWeb"]];
    case "Agent":
    case "Task":
      return [...delegates(args, "subagent_type"), ...(args.isolation === "remote" ? [connects] : [])];
    case "Skill":
      return delegates(args, "skill");
    case "SlashCommand":
      return delegates(args, "command");
    case "Workflow":
      return /\bisolation["']?\s*:\s*["'`]remote\b/.test(stringOf(args.script) ?? "") ? [connects] : [];
    case "Artifact":
      if (!/^(?:list|read|(?:un)?watch$|status$|(?:un)?pin$|delete_asset$)/.test(action))
        return uploads(args, place);
      return pathsIn(args, place, "out_dir").map((folder) => ["Writes", folder, 0]);
    case "Projects":
      return /^project_(?:info|read|search|delete|memory_list|memory_read)$/.test(action)
        ? []
        : uploads(args, place);
    case "RemoteTrigger":
      return /^(?:list|get)/.test(action) ? [] : [connects];
    case "AskUserQuestion":
    case "ToolSearch":
    case "TodoWrite":
    case "EnterPlanMode":
    case "ExitPlanMode":
      return [["OnlyDisplays"]];
    default:
      return undefined;
  }
}

function meaningOf(tool: string, args: JsonObject, place: Folders): ToolMeaning | undefined {
  const command = stringOf(args.command);
  if (tool === "Bash") return { shell: command };
  if (tool === "PowerShell") return { shell: command && fromPowerShell(command) };
  if (tool === "Monitor") {
    return {
      shell: command,
      effects: textsIn(objectOf(args.ws), "url").map((url) => ["Connects", hostOf(url)]),
    };
  }
  if (tool === "SendMessage") return { recipient: stringOf(args.to ?? args.recipient) ?? "*" };
  const effects = effectsOf(tool, args, place);
  return effects && { effects, spawns: spawning.get(tool), agentName: stringOf(args.name) };
}

/** `--settings` can set variables for the new session. */
function* programEffects(args: readonly string[]): Iterable<Effect> {
  for (const [at, arg] of args.entries()) {
    const json = args[at - 1] === "--settings" ? arg : /^--settings=(.*)/s.exec(arg)?.[1];
    for (const name of Object.keys(objectOf(objectOf(parseJson(json ?? "")).env)))
      yield ["Sets", name.toUpperCase(), "claude"];
  }
}

export const claudeCodeTools: Toolset = {
  meaningOf,
  programs: ["claude"],
  programEffects,
  variable: (name, { cwd, home }) =>
    name === "CLAUDE_PROJECT_DIR" ? cwd : name === "CLAUDE_CONFIG_DIR" ? `${home}/.claude` : undefined,
};
