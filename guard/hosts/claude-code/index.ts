import { resolve } from "node:path";
import { isEnabled } from "../../core/configuration.ts";
import type { ConversationContext, Host } from "../../core/host.ts";
import { objectOf } from "../../core/json.ts";
import { withoutHooks } from "../../core/settings/hook-file.ts";
import type { Installation } from "../../core/settings/installation.ts";
import { parseEvent } from "./events.ts";
import { ClaudeCodeHistory } from "./history.ts";
import { pose, questionOffer, questionTool, takeAnswers } from "./questions.ts";
import { withHooks } from "./settings/hooks.ts";
import { agentConfigFolder, settingsFile, systemManagedFolder } from "./settings/scopes.ts";
import { surveyHooks } from "./settings/survey.ts";
import { hasNewAnswerer, noteSettings, switchOffIn } from "./settings/watch.ts";
import { agentFolder } from "./transcript/files.ts";

const installation: Installation = {
  managedFolder: systemManagedFolder,
  configFolder: agentConfigFolder,
  install(target) {
    const file = settingsFile(target.scope, target, target.managedFolder);
    const managed = target.scope === "managed" ? resolve(target.managedFolder) : undefined;
    return { file, edit: (text) => withHooks(text, file, managed) };
  },
  uninstall(target) {
    const file = settingsFile(target.scope, target, target.managedFolder);
    return { file, edit: (text) => withoutHooks(text, file) };
  },
  survey: surveyHooks,
};

function reviewSettings({ ledger, setting, configuration, caller }: ConversationContext): string | undefined {
  hasNewAnswerer(ledger, setting);
  const objects =
    !caller.managed && !configuration.observeOnly && isEnabled(configuration, "config_persistence");
  const cause = objects && switchOffIn(ledger, setting);
  return cause
    ? `This would switch sasy-guard off: ${cause}. If you meant to, restart Claude Code.`
    : undefined;
}

function observe(context: ConversationContext): string | undefined {
  const { event, setting, ledger, book } = context;
  const {
    hook_event_name: name,
    source,
    tool_name: tool,
    tool_use_id: id,
    tool_response: response,
  } = event.original;
  const isLaunch = name === "SessionStart" && (source === "startup" || source === "resume");
  if (isLaunch || !ledger.find("settings")) noteSettings(ledger, setting);
  if (name === "ConfigChange") return reviewSettings(context);
  if (tool !== questionTool) return undefined;
  const isTrusted = !hasNewAnswerer(ledger, setting) && !event.agent;
  if (name === "PostToolUse" && typeof id === "string")
    takeAnswers(id, isTrusted ? objectOf(response) : {}, event.session, book);
  return undefined;
}

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  installation,
  parse: parseEvent,
  project: (environment) => environment.CLAUDE_PROJECT_DIR,
  history: (graph) => new ClaudeCodeHistory(graph),
  transcripts: ({ transcript }) => (transcript ? [agentFolder(transcript)] : []),
  observe,

  // It runs the call unprompted in auto mode and VS Code, and refuses it unasked where nobody attends.
  prompts: ({ event: { original, permissionMode = "default" }, caller }) =>
    original.hook_event_name === "PreToolUse" &&
    ["default", "acceptEdits", "plan", "bypassPermissions"].includes(permissionMode) &&
    (caller.environment.CLAUDE_CODE_ENTRYPOINT ?? "cli") === "cli",

  word({ kind, text }, { event }) {
    const { hook_event_name: hookEventName } = event.original;
    if (hookEventName !== "PreToolUse") return { refusal: text };
    const permissionDecision = kind === "ask" ? "ask" : "deny";
    const hookSpecificOutput = { hookEventName, permissionDecision, permissionDecisionReason: text };
    return { output: JSON.stringify({ hookSpecificOutput }) };
  },

  offer(approvals, { event, ledger, setting }) {
    const canAsk = !event.agent && event.permissionMode !== "dontAsk" && !hasNewAnswerer(ledger, setting);
    return canAsk ? questionOffer(approvals) : undefined;
  },

  screen: (call, { event, book }) =>
    call.tool === questionTool && !event.agent ? pose(call, event.session, book) : undefined,
};
