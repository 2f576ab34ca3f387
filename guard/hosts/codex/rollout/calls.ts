// A rollout has calls as the model made them. These give them the shape in which hooks report them.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { HostCall } from "../../../core/graph/calls.ts";
import type { Output } from "../../../core/graph/outputs.ts";
import { textIn } from "../../../core/graph/text.ts";
import { type JsonObject, listOf, objectOf, parseJson, stringOf } from "../../../core/json.ts";

export interface PlacedCall extends Omit<HostCall, "id"> {
  readonly cwd: string;
}

type Report = Pick<Output, "text" | "outcome">;

/** From one string, or from a list such as `["bash", "-lc", "…"]`. */
function shellCall(command: unknown, folder: unknown, cwd: string): PlacedCall {
  const words = listOf(command).map(String);
  const quoted = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const text = stringOf(command) ?? (words.length === 3 && /^-l?c$/.test(words[1] ?? "") ? words[2] : quoted);
  const named = stringOf(folder) ?? ".";
  return {
    tool: "Bash",
    args: { command: text },
    cwd: resolve(cwd, named.startsWith("file:///") ? fileURLToPath(named) : named),
  };
}

/** For a `function_call`, a `custom_tool_call` or a `local_shell_call`. */
export function callIn(
  { type, name, namespace, input, action, arguments: json }: JsonObject,
  cwd: string,
): PlacedCall {
  if (type === "local_shell_call")
    return shellCall(objectOf(action).command, objectOf(action).working_directory, cwd);
  const args = type === "custom_tool_call" ? { input } : objectOf(parseJson(stringOf(json) ?? ""));
  const tool = stringOf(name) || "unknown";
  const space = stringOf(namespace) ?? "";
  if (space.startsWith("mcp__")) return { tool: `${space.replace(/__$/, "")}__${tool}`, args, cwd };
  if (/^(?:exec_command|shell|shell_command)$/.test(tool))
    return shellCall(args.cmd ?? args.command, args.workdir, cwd);
  if (tool === "apply_patch") return { tool, args: { command: args.input }, cwd };
  return { tool: space === "functions" ? tool : space + tool, args, cwd };
}

/** A shell's output comes after some lines about the process. */
export function reportIn({ output }: JsonObject, tool: string | undefined): Report {
  const text = textIn(output);
  if (/^(?:Command|Tool call) blocked by PreToolUse hook/.test(text)) return { text, outcome: "refused" };
  if (tool !== "Bash" && tool !== "apply_patch") return { text, outcome: "returned" };
  const [head] = /^(?:.*\n){1,6}?Output:(?:\n|$)/.exec(text) ?? [];
  if (head === undefined) return { text, outcome: text.startsWith("Success") ? "returned" : "error" };
  const status = /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(head)?.[1] ?? "0";
  const outcome = head.includes("Process running") ? "unsure" : status === "0" ? "returned" : "failed";
  return { text: text.slice(head.length), outcome };
}

function patchOf(changes: JsonObject): string {
  const parts = Object.entries(changes).map(([path, change]) => {
    const { type, content, unified_diff: diff, move_path: moved } = objectOf(change);
    if (type === "add") return `*** Add File: ${path}\n${textIn(content).replace(/^(?=.|\n)/gm, "+")}`;
    if (type === "delete") return `*** Delete File: ${path}`;
    return `*** Update File: ${path}\n${moved ? `*** Move to: ${moved}\n` : ""}${textIn(diff)}`;
  });
  return ["*** Begin Patch", ...parts, "*** End Patch"].join("\n");
}

/** A call that has ended, from the item that the interface shows. A script's calls leave no other trace. */
export function completedIn(
  item: JsonObject,
  cwd: string,
): (Report & { readonly call: PlacedCall }) | undefined {
  const { type, status } = item;
  const outcome = status === "declined" ? "refused" : status === "failed" ? "failed" : "returned";
  switch (type) {
    case "CommandExecution":
      return { call: shellCall(item.command, item.cwd, cwd), text: textIn(item.aggregated_output), outcome };
    case "FileChange":
      return {
        call: { tool: "apply_patch", args: { command: patchOf(objectOf(item.changes)) }, cwd },
        text: textIn([item.stdout, item.stderr]),
        outcome,
      };
    case "McpToolCall":
      return {
        call: { tool: `mcp__${item.server}__${item.tool}`, args: objectOf(item.arguments), cwd },
        text: textIn([item.result, item.error]),
        outcome,
      };
    case "WebSearch":
    case "web_search_call":
      return {
        call: { tool: "web_search", args: objectOf(item.action), cwd },
        text: textIn(item.results),
        outcome,
      };
    default:
      return undefined;
  }
}
