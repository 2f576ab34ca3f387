import type { CaseCall, Player } from "../../../testing/player.ts";
import { PlayedCodex } from "./client.ts";

const quoted = (word: unknown): string => `'${String(word).replaceAll("'", "'\\''")}'`;
const marked = (mark: string, text: unknown): string => String(text).replace(/\n$/, "").replace(/^/gm, mark);
const patch = (...lines: string[]): { command: string } => ({
  command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n"),
});

/** Codex reads and searches with its shell, and edits with patches. */
function translated({ tool, input }: CaseCall): [tool: string, input: Readonly<Record<string, unknown>>] {
  const { command, file_path: file, pattern, path = ".", glob } = input;
  switch (tool) {
    case "Bash":
    case "Monitor":
      return ["Bash", { command }];
    case "Read":
      return ["Bash", { command: `sed -n 1,200p ${quoted(file)}` }];
    case "Grep":
      return [
        "Bash",
        { command: `rg ${glob ? `-g ${quoted(glob)} ` : ""}${quoted(pattern)} ${quoted(path)}` },
      ];
    case "Write":
      return ["apply_patch", patch(`*** Add File: ${file}`, marked("+", input.content))];
    case "Edit":
      return [
        "apply_patch",
        patch(`*** Update File: ${file}`, "@@", marked("-", input.old_string), marked("+", input.new_string)),
      ];
    case "WebFetch":
      // Its own web search runs at the provider, where no hook can stop it.
      return ["mcp__fetch__fetch", { url: input.url }];
    case "Agent":
    case "Task":
    case "Skill":
      return ["spawn_agent", { message: input.prompt, agent_type: input.subagent_type ?? input.skill }];
    default:
      return [tool, input];
  }
}

export const codexPlayer: Player = {
  name: "codex",
  start(sandbox, options) {
    const codex = new PlayedCodex(sandbox, options);
    return {
      session: codex.session,
      report: async (call) => void (await codex.report(...translated(call), call.output)),
      write(call) {
        const [tool, input] = translated(call);
        const { output = "", failed } = call;
        if (tool === "Bash") codex.writeCommand(String(input.command), output, failed ? 1 : 0);
        else if (tool === "apply_patch")
          codex.writeCall(tool, { input: input.command }, "Exit code: 0\nOutput:\nSuccess.");
        else if (call.tool === "WebFetch")
          codex.write("response_item", { type: "web_search_call", action: input });
        else codex.writeCall(tool, input, output);
      },
      runs: async (call) => (await codex.propose(...translated(call))) === "",
    };
  },
};
