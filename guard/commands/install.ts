import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Argv } from "yargs";
import { type CommonOptions, defineCommand, exitStatus } from "../../cli/command.ts";
import { readUtf8, writeAtomically } from "../../cli/files.ts";
import { print, printJson, warn } from "../../cli/output.ts";
import { program, realPath } from "../paths.ts";
import { withHooks, withoutHooks } from "../settings/hooks.ts";
import { type Scope, settingsFile } from "../settings/scopes.ts";
import { foldersHere, managedDirOption } from "./places.ts";

interface ScopeOptions extends CommonOptions {
  readonly scope: Scope;
  readonly "managed-dir": string;
}

function scopeOptions(parser: Argv<CommonOptions>): Argv<ScopeOptions> {
  return parser
    .option("scope", {
      choices: ["user", "project", "managed"] as const,
      default: "user" as const,
      requiresArg: true,
      describe: "Whose settings to edit",
    })
    .option("managed-dir", managedDirOption);
}

/** Rewrites the scope's settings, unless `edit` leaves them as they are. */
function editSettings(
  { scope, "managed-dir": managedDir, json }: ScopeOptions,
  edit: (text: string, file: string) => string,
  words: { readonly changed: string; readonly unchanged: string },
): void {
  const file = settingsFile(scope, foldersHere(), managedDir);
  const before = existsSync(file) ? readUtf8(file) : "";
  const after = edit(before, file);
  const changed = after !== before;
  // Every user's Claude Code must be able to read what root writes.
  if (scope === "managed") process.umask(0o022);
  if (changed) writeAtomically(realPath(file), after);
  if (json) printJson({ file, changed });
  else print(`${changed ? words.changed : words.unchanged} ${file}`);
}

export const installCommand = defineCommand({
  usage: "install",
  summary: "Add the guard's hooks to Claude Code's settings",
  options: scopeOptions,
  async run(options) {
    const managed = options.scope === "managed" ? resolve(options.managedDir) : undefined;
    editSettings(options, (text, file) => withHooks(text, file, managed), {
      changed: "Added the guard's hooks to",
      unchanged: "The guard's hooks are already in",
    });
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
    editSettings(options, withoutHooks, {
      changed: "Removed the guard's hooks, for conversations that start from now on, from",
      unchanged: "The guard has no hooks in",
    });
    return exitStatus.fine;
  },
});
