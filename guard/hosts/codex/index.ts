import type { Host } from "../../core/host.ts";
import { stringOf } from "../../core/json.ts";
import { parseEvent } from "./events.ts";
import { CodexHistory } from "./history.ts";
import { headerOf, sessionsFolder } from "./rollout/files.ts";
import { codexHome, install, uninstall } from "./settings.ts";
import { surveyHooks } from "./survey.ts";

export const codex: Host = {
  name: "codex",
  title: "Codex",
  installation: {
    managedFolder: "/etc/codex",
    configFolder: codexHome,
    install,
    uninstall,
    nextStep:
      "Codex skips a hook until you trust it. Start Codex, and trust these when it asks or in /hooks.",
    survey: surveyHooks,
  },
  parse: parseEvent,
  // An event's own folder is that of its command.
  project: (_, { transcript, original }) =>
    stringOf(original.workspace_cwd ?? (transcript && headerOf(transcript).cwd)),
  history: (graph) => new CodexHistory(graph),
  transcripts: ({ transcript }) =>
    transcript && sessionsFolder(transcript).endsWith("/sessions") ? [sessionsFolder(transcript)] : [],
  // `write_stdin` gets no hook.
  facts: () => [["unseen_input", ""]],
  // It runs the call when a hook answers `ask`.
  prompts: () => false,
  // By the exit status, since a login shell that prints would spoil an answer in JSON.
  word: ({ text }) => ({ refusal: text }),
};
