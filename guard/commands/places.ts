import type { Options } from "yargs";
import type { Host } from "../core/host.ts";
import type { HostFolders } from "../core/settings/installation.ts";
import { hosts } from "../hosts/index.ts";

export const hostOption = {
  type: "string",
  choices: hosts.map(({ name }) => name),
  requiresArg: true,
  defaultDescription: hosts[0].name,
  describe: "The coding agent",
} as const satisfies Options;

export const managedDirOption = {
  type: "string",
  requiresArg: true,
  defaultDescription: "the system's",
  describe: "The folder of the host's managed settings",
} as const satisfies Options;

export function hostNamed(name: string | undefined): Host {
  return hosts.find((host) => host.name === name) ?? hosts[0];
}

/** The folders of a host that is started here. */
export function foldersHere({ installation }: Host): HostFolders {
  return { project: process.cwd(), agentConfig: installation.configFolder(process.env) };
}
