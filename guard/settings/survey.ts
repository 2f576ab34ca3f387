// Whether Claude Code, started in a given folder, would run the guard's hooks.
import { existsSync } from "node:fs";
import type { JsonObject } from "../json.ts";
import { describeError } from "../problems.ts";
import { placedCommands } from "../shell.ts";
import { type Handler, handlersIn, hookedEvents, isOurs } from "./hooks.ts";
import { type Folders, readSettings, type Scope, scopes, settingsFile } from "./scopes.ts";

export interface Health {
  readonly works: boolean;
  readonly notes: readonly string[];
}

export interface HookSurvey {
  readonly hooks: Health;
  readonly isManaged: boolean;
  readonly switchedOffBy: readonly string[];
}

interface Source {
  readonly scope: Scope;
  readonly file: string;
  readonly settings: JsonObject;
  readonly ours: readonly Handler[];
}

/** An upgrade of Node, or a move of the package, leaves the hooks pointing at nothing. */
function missingPrograms({ ours }: Source): string[] {
  const texts = new Set(ours.map(({ hook }) => String(hook.command)));
  const words = [...texts].flatMap((text) => {
    const [first] = placedCommands(text, { cwd: "/", home: "/" });
    return first?.command.program ? [first.command.program.value, ...first.command.args.slice(0, 1)] : [];
  });
  return [...new Set(words)].filter((word) => word.startsWith("/") && !existsSync(word));
}

function faultsOf(source: Source, all: readonly Source[]): string[] {
  const { scope, file, ours } = source;
  const mend = `run \`sasy-guard install --scope ${scope === "local" ? "project" : scope}\``;
  const absent = hookedEvents.filter(
    (name) => !ours.some(({ event, matcher }) => event === name && !matcher),
  );
  // Only the managed settings can switch off managed hooks.
  const rulers = all.filter((other) => scope !== "managed" || other.scope === "managed");
  const disabler = rulers.find(({ settings }) => settings.disableAllHooks !== undefined);
  const exclusive = all.find(
    (other) => other.scope === "managed" && other.settings.allowManagedHooksOnly === true,
  );
  return [
    ...(absent.length > 0 ? [`${file} lacks the hooks for ${absent.join(", ")}; ${mend}`] : []),
    ...missingPrograms(source).map((path) => `the hooks run ${path}, which is gone; ${mend}`),
    ...(disabler?.settings.disableAllHooks === true ? [`${disabler.file} sets disableAllHooks`] : []),
    ...(exclusive && scope !== "managed" ? [`${exclusive.file} sets allowManagedHooksOnly`] : []),
  ];
}

export function surveyHooks(folders: Folders, managedFolder: string): HookSurvey {
  const unreadable: string[] = [];
  const sources = scopes.flatMap((scope): Source[] => {
    const file = settingsFile(scope, folders, managedFolder);
    try {
      const settings = readSettings(file);
      return [{ scope, file, settings, ours: handlersIn(settings).filter(isOurs) }];
    } catch (error) {
      unreadable.push(describeError(error));
      return [];
    }
  });
  const installed = sources.filter(({ ours }) => ours.length > 0);
  const isManaged = installed.some(({ scope }) => scope === "managed");
  const faults = installed.map((source) => faultsOf(source, sources));
  const notes = [
    ...(installed.length > 0 ? [] : ["not installed; run `sasy-guard install`"]),
    ...new Set([...installed.map(({ file }) => `in ${file}`), ...faults.flat()]),
    ...(isManaged && installed.length > 1
      ? ["each call is judged twice; uninstall all but the managed hooks"]
      : []),
    ...unreadable,
  ];
  const switchedOffBy = isManaged
    ? [
        "a change, by root, to the managed settings or to sasy-guard.json beside them",
        "write access to the program or the state folder",
      ]
    : [
        "`disableAllHooks` in any settings file, a project's included",
        "an invalid setting in the file that holds the hooks, since Claude Code then ignores all of it",
        "starting Claude Code with --bare or --safe-mode, or with another CLAUDE_CONFIG_DIR",
        "any process of yours that edits the settings or the state folder; only a managed install resists that",
      ];
  return { hooks: { works: faults.some((list) => list.length === 0), notes }, isManaged, switchedOffBy };
}
