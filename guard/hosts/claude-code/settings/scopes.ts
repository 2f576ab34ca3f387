import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { readText } from "../../../../frame/files.ts";
import type { JsonObject } from "../../../core/json.ts";
import { type Environment, userHome } from "../../../core/protocol.ts";
import type { HostFolders } from "../../../core/settings/installation.ts";
import { parseStrictSettings } from "../../../core/settings/parse.ts";

export type Scope = "managed" | "local" | "project" | "user";

/** Strongest first. */
export const scopes: readonly Scope[] = ["managed", "local", "project", "user"];

export const systemManagedFolder =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

export function agentConfigFolder(environment: Environment): string {
  return resolve(environment.CLAUDE_CONFIG_DIR || join(userHome(environment), ".claude"));
}

export function parseHostSettings(text: string, file: string): JsonObject {
  return parseStrictSettings(text, file, "Claude Code");
}

function ownSettingsFile(scope: Exclude<Scope, "managed">, { project, agentConfig }: HostFolders): string {
  if (scope === "user") return join(agentConfig, "settings.json");
  return join(project, ".claude", scope === "local" ? "settings.local.json" : "settings.json");
}

export function settingsFile(scope: Scope, folders: HostFolders, managedFolder: string): string {
  return scope === "managed"
    ? resolve(managedFolder, "managed-settings.json")
    : ownSettingsFile(scope, folders);
}

/** The files of `managed-settings.d`, strongest first. Each overrides the main file and those named before it. */
export function managedDropIns(managedFolder: string): string[] {
  const folder = resolve(managedFolder, "managed-settings.d");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return names
    .sort()
    .reverse()
    .map((name) => join(folder, name));
}

/** The settings files that the user's own processes can write. */
export function ownSettingsFiles(folders: HostFolders): string[] {
  return scopes.flatMap((scope) => (scope === "managed" ? [] : ownSettingsFile(scope, folders)));
}

export function readSettings(file: string): JsonObject {
  return existsSync(file) ? parseHostSettings(readText(file), file) : {};
}
