// Whether Codex, started in a given folder, would run the guard's hooks.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../../frame/files.ts";
import { canonicalJson } from "../../core/digest.ts";
import { type JsonObject, objectOf } from "../../core/json.ts";
import { foldersUp, realPath } from "../../core/paths.ts";
import { describeError } from "../../core/problems.ts";
import { type Handler, handlersIn, isOurs, missingPrograms } from "../../core/settings/hook-file.ts";
import type { HookSurvey, HostFolders } from "../../core/settings/installation.ts";
import { hooksFile, parseCodexFile } from "./settings.ts";
import { hookedEvents } from "./triage.ts";

/** Where `hooks.state` in config.toml notes the user's trust in a hook, and the hash that it must hold. */
export function trustOf(file: string, { event, group, place, hook }: Handler): { key: string; hash: string } {
  const name = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
  const identity = canonicalJson({ event_name: name, hooks: [{ async: false, ...hook }] });
  return {
    key: `${file}:${name}:${group}:${place}`,
    hash: `sha256:${createHash("sha256").update(identity).digest("hex")}`,
  };
}

function trustFaults(file: string, ours: readonly Handler[], config: JsonObject): string[] {
  const states = objectOf(objectOf(config.hooks).state);
  const isActive = (handler: Handler): boolean =>
    [file, realPath(file)].some((path) => {
      const { key, hash } = trustOf(path, handler);
      const { trusted_hash: trusted, enabled } = objectOf(states[key]);
      return trusted === hash && enabled !== false;
    });
  const idle = ours.filter((handler) => !isActive(handler)).map(({ event }) => event);
  return idle.length > 0
    ? [
        `not trusted, or switched off, so Codex skips the hooks for ${idle.join(", ")}; start Codex, and trust them in /hooks`,
      ]
    : [];
}

export function surveyHooks(folders: HostFolders, managedFolder: string): HookSurvey {
  const unreadable = new Set<string>();
  const read = (file: string): JsonObject => {
    try {
      return existsSync(file) ? parseCodexFile(readText(file), file) : {};
    } catch (error) {
      unreadable.add(describeError(error));
      return {};
    }
  };
  const requirementsFile = hooksFile({ ...folders, managedFolder, scope: "managed" });
  const configFile = join(folders.agentConfig, "config.toml");
  const config = read(configFile);
  const projects = objectOf(config.projects);
  const isProjectTrusted = foldersUp(folders.project).some(
    (folder) => objectOf(projects[folder]).trust_level === "trusted",
  );
  const strongestFirst = [
    requirementsFile,
    ...(isProjectTrusted ? [join(folders.project, ".codex", "config.toml")] : []),
    configFile,
  ];
  const switchIn = (file: string): unknown =>
    objectOf(read(file).features).hooks ?? objectOf(read(file).features).codex_hooks;
  const switcher = strongestFirst.find((file) => switchIn(file) !== undefined);

  const installed = (["managed", "user", "project"] as const).flatMap((scope) => {
    const file = hooksFile({ ...folders, managedFolder, scope });
    const ours = handlersIn(read(file)).filter(isOurs);
    if (ours.length === 0) return [];
    const mend = `run \`sasy-guard install --host codex --scope ${scope}\``;
    const absent = hookedEvents.filter(
      (name) => !ours.some(({ event, matcher }) => event === name && !matcher),
    );
    const isManaged = scope === "managed";
    const faults = [
      ...(absent.length > 0 ? [`${file} lacks the hooks for ${absent.join(", ")}; ${mend}`] : []),
      ...missingPrograms(ours).map((path) => `the hooks run ${path}, which is gone; ${mend}`),
      ...(switcher && switchIn(switcher) === false ? [`${switcher} sets features.hooks to false`] : []),
      ...(!isManaged && read(requirementsFile).allow_managed_hooks_only === true
        ? [`${requirementsFile} sets allow_managed_hooks_only`]
        : []),
      ...(scope === "project" && !isProjectTrusted
        ? ["this project is not trusted, so Codex ignores its hooks"]
        : []),
      ...(isManaged ? [] : trustFaults(file, ours, config)),
    ];
    return [
      {
        isManaged,
        faults,
        notes: [`in ${file}${faults.length === 0 && !isManaged ? ", and trusted" : ""}`, ...faults],
      },
    ];
  });
  const isManaged = installed.some((each) => each.isManaged);
  const notes =
    installed.length > 0
      ? installed.flatMap((each) => each.notes)
      : ["not installed; run `sasy-guard install --host codex`"];
  const switchedOffBy = isManaged
    ? [
        "`--disable hooks` or `features.hooks = false`, unless requirements.toml sets that to true",
        "a change, by root, to requirements.toml or to sasy-guard.json beside it",
      ]
    : [
        "`--disable hooks`, `features.hooks = false` in a config.toml, or another CODEX_HOME",
        "any change to the hooks or their order, until you trust them again",
        "any process of yours that edits the settings or the state folder; only a managed install resists that",
      ];
  const works = installed.some(({ faults }) => faults.length === 0);
  return {
    hooks: { works, notes: [...new Set([...notes, ...unreadable])] },
    isInstalled: installed.length > 0,
    isManaged,
    switchedOffBy,
  };
}
