// How the guard gets into a host, and how `status` tells that it is there.
import { program } from "../paths.ts";
import type { Environment } from "../protocol.ts";

export interface HostFolders {
  /** Where the host is started. */
  readonly project: string;
  /** The user's own configuration of the host. */
  readonly agentConfig: string;
}

export interface Target extends HostFolders {
  readonly scope: "user" | "project" | "managed";
  readonly managedFolder: string;
}

export interface FileEdit {
  readonly file: string;
  /** From the text as it is, "" if there is no file, to what it should be. `undefined` removes the file. */
  edit(text: string): string | undefined;
}

export interface Health {
  readonly works: boolean;
  readonly notes: readonly string[];
}

export interface HookSurvey {
  readonly hooks: Health;
  readonly isInstalled: boolean;
  readonly isManaged: boolean;
  readonly switchedOffBy: readonly string[];
}

export interface Installation {
  /** Where root keeps its settings for all users. Absent if the host has none. */
  readonly managedFolder?: string;
  configFolder(environment: Environment): string;
  /** Running either twice must be harmless. */
  install(target: Target): FileEdit;
  uninstall(target: Target): FileEdit;
  /** What the user must still do after an install. */
  readonly nextStep?: string;
  survey(folders: HostFolders, managedFolder: string): HookSurvey;
}

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The shell command that answers one event. Without `host`, it answers for the default one. */
export function hookCommand(managed: string | undefined, host?: string): string {
  const options = [...(host ? ["--host", host] : []), ...(managed ? ["--managed", managed] : [])];
  return [process.execPath, program.client, "hook", ...options].map(shellWord).join(" ");
}
