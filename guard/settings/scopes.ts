import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { readText } from "../../cli/files.ts";
import type { JsonObject } from "../json.ts";
import { agentConfigFolder } from "../paths.ts";
import { parseSettings } from "./parse.ts";

export type Scope = "managed" | "local" | "project" | "user";

/** Strongest first. */
export const scopes: readonly Scope[] = ["managed", "local", "project", "user"];

export function settingsFile(scope: Scope, managedFolder: string): string {
  switch (scope) {
    case "managed":
      return resolve(managedFolder, "managed-settings.json");
    case "local":
      return resolve(".claude", "settings.local.json");
    case "project":
      return resolve(".claude", "settings.json");
    case "user":
      return join(agentConfigFolder(process.env), "settings.json");
  }
}

export function readSettings(file: string): JsonObject {
  return existsSync(file) ? parseSettings(readText(file), file) : {};
}
