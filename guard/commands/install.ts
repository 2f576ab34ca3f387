import { existsSync, rmSync } from "node:fs";
import type { Argv } from "yargs";
import { type CommonOptions, defineCommand, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { readUtf8, writeAtomically } from "../../frame/files.ts";
import { print, printJson, warn } from "../../frame/output.ts";
import { program, realPath } from "../core/paths.ts";
import type { Target } from "../core/settings/installation.ts";
import { hosts } from "../hosts/index.ts";
import { foldersHere, hostNamed, hostOption, managedDirOption } from "./places.ts";

interface ScopeOptions extends CommonOptions {
  readonly host: string | undefined;
  readonly scope: Target["scope"];
  readonly "managed-dir": string | undefined;
}

function scopeOptions(parser: Argv<CommonOptions>): Argv<ScopeOptions> {
  return parser
    .option("host", hostOption)
    .option("scope", {
      choices: ["user", "project", "managed"] as const,
      default: "user" as const,
      requiresArg: true,
      describe: "Whose settings to edit",
    })
    .option("managed-dir", managedDirOption);
}

/** Rewrites the scope's settings, unless they are as they should be. */
function editSettings(
  { host: name, scope, "managed-dir": managedDir, json }: ScopeOptions,
  action: "install" | "uninstall",
  words: { readonly changed: string; readonly unchanged: string },
): void {
  const host = hostNamed(name);
  const { installation } = host;
  if (scope === "managed" && installation.managedFolder === undefined)
    throw new InputError(`${host.title} has no managed settings`);
  const managedFolder = managedDir ?? installation.managedFolder ?? "";
  const { file, edit } = installation[action]({ ...foldersHere(host), scope, managedFolder });
  const before = existsSync(file) ? readUtf8(file) : "";
  const after = edit(before);
  const changed = (after ?? "") !== before;
  // Every user's agent must be able to read what root writes.
  if (scope === "managed") process.umask(0o022);
  if (after === undefined) rmSync(file, { force: true });
  else if (changed) writeAtomically(realPath(file), after);
  if (json) printJson({ file, changed });
  else print(`${changed ? words.changed : words.unchanged} ${file}`);
}

export const installCommand = defineCommand({
  usage: "install",
  summary: "Add the guard's hooks to a coding agent's settings",
  options: scopeOptions,
  async run(options) {
    editSettings(options, "install", {
      changed: "Added the guard's hooks to",
      unchanged: "The guard's hooks are already in",
    });
    const { nextStep } = hostNamed(options.host).installation;
    if (nextStep && options.scope !== "managed") warn(nextStep);
    if (program.client.includes("/_npx/")) {
      warn(
        "warning: the hooks run a copy in npx's cache. If npm clears it, every call is blocked. Install sasy globally.",
      );
    }
    return exitStatus.fine;
  },
});

export const uninstallCommand = defineCommand({
  usage: "uninstall",
  summary: "Remove the guard's hooks, and nothing else",
  options: scopeOptions,
  async run(options) {
    editSettings(options, "uninstall", {
      changed: "Removed the guard's hooks from",
      unchanged: "The guard has no hooks in",
    });
    for (const host of options.host === undefined ? hosts.slice(1) : []) {
      const { isInstalled } = host.installation.survey(
        foldersHere(host),
        host.installation.managedFolder ?? "/",
      );
      if (isInstalled)
        warn(`${host.title} is still guarded; \`sasy-guard uninstall --host ${host.name}\` ends that`);
    }
    return exitStatus.fine;
  },
});
