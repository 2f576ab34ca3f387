// The guard's hooks in Codex's hooks.json, or for all users in its requirements.toml.
import { join, resolve } from "node:path";
import { parse, stringify } from "smol-toml";
import { InputError } from "../../../frame/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import { deadlines, type Environment, userHome } from "../../core/protocol.ts";
import { withHookEntries, withoutHooks } from "../../core/settings/hook-file.ts";
import { type FileEdit, hookCommand, type Target } from "../../core/settings/installation.ts";
import { parseStrictSettings } from "../../core/settings/parse.ts";
import { hookedEvents } from "./triage.ts";

export function codexHome(environment: Environment): string {
  return resolve(environment.CODEX_HOME || join(userHome(environment), ".codex"));
}

export function hooksFile({ scope, project, agentConfig, managedFolder }: Target): string {
  if (scope === "managed") return resolve(managedFolder, "requirements.toml");
  return join(scope === "user" ? agentConfig : join(project, ".codex"), "hooks.json");
}

export function parseCodexFile(text: string, file: string): JsonObject {
  if (file.endsWith(".json")) return parseStrictSettings(text, file, "Codex");
  try {
    return parse(text);
  } catch (error) {
    throw new InputError(String((error as Error).message.split("\n", 1)), { file });
  }
}

/** Codex asks the user to trust a hook again after any change to it, so these stay the same across upgrades. */
function hookFor(event: string, managed: string | undefined): JsonObject {
  const command = hookCommand(managed, "codex");
  // Codex allows no more at the end of a session.
  const timeout = event === "SessionEnd" ? 3 : deadlines.hostSeconds;
  return event === "PreToolUse"
    ? { type: "command", command: `${command} || exit 2`, timeout, onFailure: "block" }
    : { type: "command", command, timeout };
}

const [opening, closing] = ["# sasy-guard begins", "# sasy-guard ends"];
const ourBlock = new RegExp(`\\r?\\n${opening}\\r?\\n[^]*?${closing}\\r?\\n`);

export function install(target: Target): FileEdit {
  const file = hooksFile(target);
  const managed = target.scope === "managed" ? resolve(target.managedFolder) : undefined;
  const wanted = new Map(hookedEvents.map((event) => [event, hookFor(event, managed)]));
  return {
    file,
    edit(text) {
      parseCodexFile(text, file);
      if (managed === undefined) return withHookEntries(text, file, wanted);
      const hooks = Object.fromEntries([...wanted].map(([event, hook]) => [event, [{ hooks: [hook] }]]));
      const block = `\n${opening}\n${stringify({ hooks }).trim()}\n${closing}\n`;
      const edited = ourBlock.test(text) ? text.replace(ourBlock, () => block) : text + block;
      // Tables cannot be added to a list that the file spells inline.
      parseCodexFile(edited, file);
      return edited;
    },
  };
}

export function uninstall(target: Target): FileEdit {
  const file = hooksFile(target);
  return {
    file,
    edit: (text) => (target.scope === "managed" ? text.replace(ourBlock, "") : withoutHooks(text, file)),
  };
}
