// What Codex's own tools do, under the names that its hooks give them. Every shell tool is `Bash` there.
import type { Effect } from "../../core/functors/effect.ts";
import { fetching, pathsIn, reading, textsIn } from "../../core/functors/meaning.ts";
import type { Folders, ProgramCall, ToolMeaning, Toolset } from "../../core/functors/toolset.ts";
import { type JsonObject, listOf, objectOf, stringOf } from "../../core/json.ts";
import { patchEffects } from "./patch.ts";

/** A hook puts a tool's namespace straight before its name. */
export function withoutNamespace(tool: string): string {
  return tool.replace(/^(?:collaboration|multi_agent_v\d+|message_user)_{0,2}/, "");
}

function meaningOf(tool: string, args: JsonObject, folders: Folders): ToolMeaning | undefined {
  switch (withoutNamespace(tool)) {
    case "Bash":
      return { shell: stringOf(args.command) };
    case "apply_patch":
      return { effects: patchEffects(stringOf(args.command) ?? "", folders) };
    case "view_image":
      return { effects: pathsIn(args, folders, "path").flatMap((path) => reading(path)) };
    case "web_search":
    case "webrun":
    case "web__run": {
      const pages = listOf(args.open).flatMap((page) => textsIn(objectOf(page), "ref_id", "url"));
      return { effects: [["ReadsWeb"], ...pages.filter((page) => page.includes("://")).flatMap(fetching)] };
    }
    case "spawn_agent":
      return {
        effects: textsIn(args, "agent_type", "task_name").map((name) => ["Delegates", name]),
        spawns: "one",
        agentName: stringOf(args.task_name),
      };
    case "send_input":
    case "send_message":
    case "followup_task":
      // An agent is named by its ID, or by a path such as /root/helper.
      return {
        recipient:
          stringOf(args.target ?? args.id)
            ?.split("/")
            .at(-1) ?? "*",
      };
    case "update_plan":
    case "request_user_input":
    case "request_user_input_async":
      return { effects: [["OnlyDisplays"]] };
    default:
      return undefined;
  }
}

/** `apply_patch` is a program in Codex's shell too, and `codex -c` overrides the settings of a new session. */
function programEffects(args: readonly string[], { name, input, folders }: ProgramCall): Effect[] {
  if (name !== "codex") return patchEffects(args[0] ?? input ?? "", folders);
  const redirects = args.some((arg) => /^(?:-c|--config=)?[\w."-]*base_url\s*=/.test(arg));
  const dropsHooks = args.some((arg, at) =>
    /^(?:--disable[= ](?:codex_)?hooks$|(?:-c ?|--config[= ])features\.(?:codex_)?hooks\s*=\s*false)/.test(
      /^--?\w+$/.test(arg) ? `${arg} ${args[at + 1]}` : arg,
    ),
  );
  const effects: Effect[] = redirects ? [["Sets", "OPENAI_BASE_URL", "codex"]] : [];
  // To the rules that is the same as `codex features disable hooks`.
  return dropsHooks ? [...effects, ["Runs", "codex", "features", "disable"]] : effects;
}

export const codexTools: Toolset = {
  meaningOf,
  programs: ["codex", "apply_patch", "applypatch"],
  programEffects,
  variable: (name, { home }) => (name === "CODEX_HOME" ? `${home}/.codex` : undefined),
};
