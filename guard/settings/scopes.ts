import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { readText } from "../../cli/files.ts";
import type { JsonObject } from "../json.ts";
import { parseHostSettings } from "./parse.ts";

export type Scope = "managed" | "local" | "project" | "user";

/** Strongest first. */
export const scopes: readonly Scope[] = ["managed", "local", "project", "user"];

export interface Folders {
  readonly project: string;
  readonly agentConfig: string;
}

function ownSettingsFile(scope: Exclude<Scope, "managed">, { project, agentConfig }: Folders): string {
  if (scope === "user") return join(agentConfig, "settings.json");
  return join(project, ".claude", scope === "local" ? "settings.local.json" : "settings.json");
}

export function settingsFile(scope: Scope, folders: Folders, managedFolder: string): string {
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
export function ownSettingsFiles(folders: Folders): string[] {
  return scopes.flatMap((scope) => (scope === "managed" ? [] : ownSettingsFile(scope, folders)));
}

export function readSettings(file: string): JsonObject {
  return existsSync(file) ? parseHostSettings(readText(file), file) : {};
}
