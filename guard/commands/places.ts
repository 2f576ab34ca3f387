import type { Options } from "yargs";
import { agentConfigFolder, systemManagedFolder } from "../paths.ts";
import type { Folders } from "../settings/scopes.ts";

export const managedDirOption = {
  type: "string",
  requiresArg: true,
  default: systemManagedFolder,
  describe: "The folder of Claude Code's managed settings",
} as const satisfies Options;

/** The folders of a Claude Code that is started here. */
export function foldersHere(): Folders {
  return { project: process.cwd(), agentConfig: agentConfigFolder(process.env) };
}
