// What pi's own tools do, and those that extensions commonly add.
import type { Effect } from "../../core/functors/effect.ts";
import { editing, fetching, reading, searching, textsIn } from "../../core/functors/meaning.ts";
import { absolutePath } from "../../core/functors/paths.ts";
import { fromPowerShell } from "../../core/functors/shell/powershell.ts";
import type { Folders, ToolMeaning, Toolset } from "../../core/functors/toolset.ts";
import { type JsonObject, listOf, objectOf, stringOf } from "../../core/json.ts";

export const fileTools: readonly string[] = ["read", "write", "edit", "grep", "find", "ls"];

/** A path as pi's tools read it: they drop an `@`, take a file URL, and expand nothing but a lone `~`. */
export function plainPath(written: string): string {
  const path = written.replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ").replace(/^@/, "");
  if (!path.startsWith("file://")) return path.replace(/^(?=[$`@]|~[^/])/, "./");
  try {
    return decodeURIComponent(new URL(path).pathname);
  } catch {
    // pi fails on it too.
    return path;
  }
}

function edits(path: string, args: JsonObject): Effect[] {
  const changes = [args, ...listOf(args.edits).map(objectOf)].map((change) => ({
    before: textsIn(change, "oldText").join("\n"),
    after: textsIn(change, "content", "newText").join("\n"),
  }));
  return editing(path, changes);
}

/** The model takes up a skill by reading its file. */
function skillAt(path: string): Effect[] {
  const name = /\/([^/]+)\/SKILL\.md$/.exec(path)?.[1];
  return name === undefined ? [] : [["Delegates", name]];
}

function effectsOf(tool: string, args: JsonObject, place: Folders): Effect[] | undefined {
  const path = absolutePath(plainPath(stringOf(args.path) ?? "."), place);
  switch (tool) {
    case "write":
    case "edit":
      return edits(path, args);
    case "read":
      return [...reading(path), ...skillAt(path)];
    case "grep":
      return searching(path, stringOf(args.glob), "matches", place);
    case "find":
    case "ls":
      return reading(path, "names");
    case "tool_search":
      return [["OnlyDisplays"]];
    // A script acts only through other tools, and each of those calls is judged.
    case "codemode":
      return [];
    case "subagent":
      return [args, ...listOf(args.tasks), ...listOf(args.chain)]
        .flatMap((task) => textsIn(objectOf(task), "agent"))
        .map((name) => ["Delegates", name]);
    case "web_search":
      return [["ReadsWeb"]];
    case "web_fetch":
    case "fetch_content":
      return [["ReadsWeb"], ...textsIn(args, "url", "urls").flatMap(fetching)];
    default:
      return undefined;
  }
}

function meaningOf(tool: string, args: JsonObject, place: Folders): ToolMeaning | undefined {
  const command = stringOf(args.command);
  if (tool === "bash") return { shell: command };
  if (tool === "powershell") return { shell: command && fromPowerShell(command) };
  const effects = effectsOf(tool, args, place);
  return effects && { effects };
}

/** Gives its commands the words by which the rules know those of any agent. */
function* programEffects(args: readonly string[]): Iterable<Effect> {
  if (args.includes("--help") || args.includes("-h")) return;
  const [command = "", action = ""] = args;
  if (/^(?:install|remove|uninstall|update)$/.test(command)) yield ["Runs", "pi", "plugin", "install"];
  if (command === "auth" && /^log(?:in|out)$/.test(action)) yield ["Runs", "pi", "config", "set"];
  if (command === "auth" && (action.startsWith("print-") || args.includes("--credentials")))
    yield* reading("/$PI_CODING_AGENT_DIR/.pi/agent/auth.json");
  // Either starts a pi without the guard.
  if (args.includes("--no-extensions") || args.includes("-ne")) yield ["Runs", "pi", "plugin", "disable"];
  if (args.some((arg) => /^--agent-dir(?:=|$)/.test(arg))) yield ["Sets", "PI_CODING_AGENT_DIR", "pi"];
}

export const piTools: Toolset = {
  meaningOf,
  programs: ["pi"],
  programEffects,
  variable(name, { home }) {
    if (name === "PI_CODING_AGENT_DIR") return `${home}/.pi/agent`;
    return name === "PI_SESSION_FILE" ? `${home}/.pi/agent/sessions/project/session.jsonl` : undefined;
  },
};
