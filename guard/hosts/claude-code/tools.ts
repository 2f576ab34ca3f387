// What Claude Code's own tools do. The Agent SDK's `sdk-tools.d.ts` lists them with their arguments.
import type { Effect } from "../../functors/effect.ts";
import { hostOf } from "../../functors/hosts.ts";
import {
  editing,
  fetching,
  pathsIn,
  reading,
  searching,
  type ToolMeaning,
  textsIn,
} from "../../functors/meaning.ts";
import type { Place } from "../../functors/paths.ts";
import { fromPowerShell } from "../../functors/shell/powershell.ts";
import { type JsonObject, listOf, objectOf, stringOf } from "../../json.ts";

/** Where the tools that upload, or run elsewhere, send their data. */
const connects: Effect = ["Connects", "claude.ai"];

function edits(args: JsonObject, place: Place): Effect[] {
  const changes = [args, ...listOf(args.edits).map(objectOf)].map((change) => ({
    before: textsIn(change, "old_string").join("\n"),
    after: textsIn(change, "content", "new_string", "new_source").join("\n"),
  }));
  return pathsIn(args, place, "file_path", "notebook_path").flatMap((path) => editing(path, changes));
}

function uploads(args: JsonObject, place: Place): Effect[] {
  return [
    connects,
    ...pathsIn(args, place, "file_path", "file_paths", "local_path").flatMap((path) => reading(path)),
  ];
}

function delegates(args: JsonObject, key: string): Effect[] {
  return textsIn(args, key).map((name) => ["Delegates", name]);
}

/** An action that is not known to be harmless counts as sending, so that a new one does too. */
function effectsOf(tool: string, args: JsonObject, place: Place): Effect[] | undefined {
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

export function claudeCodeTool(tool: string, args: JsonObject, place: Place): ToolMeaning | undefined {
  const command = stringOf(args.command);
  if (tool === "Bash") return { shell: command };
  if (tool === "PowerShell") return { shell: command && fromPowerShell(command) };
  if (tool === "Monitor") {
    return {
      shell: command,
      effects: textsIn(objectOf(args.ws), "url").map((url) => ["Connects", hostOf(url)]),
    };
  }
  const effects = effectsOf(tool, args, place);
  return effects && { effects };
}
