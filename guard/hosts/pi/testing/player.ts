import type { JsonObject } from "../../../core/json.ts";
import type { CaseCall, Player } from "../../../testing/player.ts";
import { StandIn } from "./stand-in.ts";

/** pi itself has no tool for the web or for sub-agents, so those are the tools that extensions add. */
function translated({ tool, input }: CaseCall): [string, JsonObject] {
  const { file_path: path, command } = input;
  const calls: Record<string, [string, JsonObject]> = {
    Bash: ["bash", { command }],
    Monitor: ["bash", { command }],
    Read: ["read", { path }],
    Write: ["write", { path, content: input.content }],
    Edit: ["edit", { path, edits: [{ oldText: input.old_string, newText: input.new_string }] }],
    Grep: ["grep", { pattern: input.pattern, path: input.path, glob: input.glob }],
    WebFetch: ["web_fetch", { url: input.url }],
    WebSearch: ["web_search", { query: input.query }],
    Agent: ["subagent", { agent: input.subagent_type, task: input.prompt }],
  };
  return calls[tool] ?? [tool, input];
}

export const piPlayer: Player = {
  name: "pi",
  exception(call) {
    if (call.tool === "Grep" && call.input.output_mode !== "content")
      return "pi's grep always shows the lines";
    return /^[A-Z]/.test(translated(call)[0]) ? `pi has no tool like ${call.tool}` : undefined;
  },
  start(sandbox, options) {
    const pi = new StandIn(sandbox, options);
    let calls = 0;
    return {
      session: pi.id,
      async report(call) {
        const [toolName, input] = translated(call);
        const use = { toolCallId: `call_${++calls}`, toolName, input };
        await pi.before(use);
        await pi.after(use, call.output ?? "", call.failed);
      },
      write: (call) => pi.writeResult(pi.writeCall(...translated(call)), call.output ?? "", call.failed),
      runs: async (call) => (await pi.before(pi.writeCall(...translated(call)))) === "",
    };
  },
};
