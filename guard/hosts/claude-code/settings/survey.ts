// Whether Claude Code, started in a given folder, would run the guard's hooks.
import { type JsonObject, listOf } from "../../../core/json.ts";
import { describeError } from "../../../core/problems.ts";
import { type Handler, handlersIn, isOurs, missingPrograms } from "../../../core/settings/hook-file.ts";
import type { HookSurvey, HostFolders } from "../../../core/settings/installation.ts";
import { hookedEvents } from "./hooks.ts";
import { managedDropIns, readSettings, type Scope, scopes, settingsFile } from "./scopes.ts";

interface Source {
  readonly scope: Scope;
  readonly file: string;
  readonly settings: JsonObject;
  readonly ours: readonly Handler[];
}

function faultsOf(source: Source, all: readonly Source[]): string[] {
  const { scope, file, ours } = source;
  const mend = `run \`sasy-guard install --scope ${scope === "local" ? "project" : scope}\``;
  const absent = hookedEvents.filter(
    (name) => !ours.some(({ event, matcher }) => event === name && !matcher),
  );
  // Only the managed settings can switch off managed hooks.
  const rulers = all.filter((other) => scope !== "managed" || other.scope === "managed");
  const settingIn = (sources: readonly Source[], key: string): Source | undefined =>
    sources.find(({ settings }) => settings[key] !== undefined);
  const disabler = settingIn(rulers, "disableAllHooks");
  const managed = all.filter((other) => other.scope === "managed");
  const exclusive = settingIn(managed, "allowManagedHooksOnly");
  // Lists are merged, so any file's counts.
  const strict = managed.find(
    (other) =>
      listOf(other.settings.strictPluginOnlyCustomization).includes("hooks") ||
      (other.settings.strictPluginOnlyCustomization === true &&
        other === settingIn(managed, "strictPluginOnlyCustomization")),
  );
  return [
    ...(absent.length > 0 ? [`${file} lacks the hooks for ${absent.join(", ")}; ${mend}`] : []),
    ...missingPrograms(ours).map((path) => `the hooks run ${path}, which is gone; ${mend}`),
    ...(disabler?.settings.disableAllHooks === true ? [`${disabler.file} sets disableAllHooks`] : []),
    ...(exclusive?.settings.allowManagedHooksOnly === true && scope !== "managed"
      ? [`${exclusive.file} sets allowManagedHooksOnly`]
      : []),
    ...(strict && scope !== "managed" ? [`${strict.file} sets strictPluginOnlyCustomization for hooks`] : []),
  ];
}

export function surveyHooks(folders: HostFolders, managedFolder: string): HookSurvey {
  const unreadable: string[] = [];
  const files = [
    ...managedDropIns(managedFolder).map((file) => ({ scope: "managed" as const, file })),
    ...scopes.map((scope) => ({ scope, file: settingsFile(scope, folders, managedFolder) })),
  ];
  const sources = files.flatMap(({ scope, file }): Source[] => {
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
        "`allowManagedHooksOnly` or `strictPluginOnlyCustomization` in the managed settings",
        "an invalid setting in the file that holds the hooks, since Claude Code then ignores all of it",
        "starting Claude Code with --bare or --safe-mode, or with another CLAUDE_CONFIG_DIR",
        "any process of yours that edits the settings or the state folder; only a managed install resists that",
      ];
  return {
    hooks: { works: faults.some((list) => list.length === 0), notes },
    isInstalled: installed.length > 0,
    isManaged,
    switchedOffBy,
  };
}
