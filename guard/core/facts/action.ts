// The rows of `ActionMetadata` that need no look-up. docs/guard-facts.md lists them.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { MetadataFact } from "../../../runtime/index.ts";
import { configurationFacts } from "../configuration.ts";
import type { HostEvent } from "../events.ts";
import { actsOf, meaningOf } from "../functors/tools.ts";
import type { Toolset } from "../functors/toolset.ts";
import type { Setting } from "../graph/builder.ts";
import type { HostCall } from "../graph/calls.ts";
import type { EventContext, Host } from "../host.ts";
import { program, realPath } from "../paths.ts";
import { type Environment, guardHome, userHome } from "../protocol.ts";
import { type PlacedCommand, placedCommands } from "../shell.ts";

export function settingOf(
  event: HostEvent,
  host: Host,
  toolsets: readonly Toolset[],
  environment: Environment,
  started = host.project?.(environment, event),
): Setting {
  const { cwd } = event;
  const home = userHome(environment);
  const project = realPath(resolve(home, started || cwd || environment.PWD || "."));
  const agentConfig = host.installation.configFolder(environment);
  return { cwd: realPath(resolve(project, cwd ?? ".")), home, toolsets, project, agentConfig };
}

/** The commands of a call, if its tool runs a shell. */
export function commandsOf(call: HostCall, setting: Setting): PlacedCommand[] {
  const { shell, cwd = setting.cwd } = meaningOf(call, setting);
  return shell === undefined ? [] : placedCommands(shell, { ...setting, cwd });
}

/** Unset, `$TMPDIR/x` is `/x`, which matters only if something is there. */
function withTemporaryFolder(path: string, environment: Environment): string {
  const [start, name = ""] = /^\/\$(TMPDIR|TEMP|TMP)(?=\/|$)/.exec(path) ?? [];
  if (!start) return path;
  const expanded = resolve("/", `${environment[name] ?? ""}${path.slice(start.length)}`);
  return environment[name] || existsSync(expanded) ? expanded : path;
}

function diskFacts({ tool, args }: HostCall, setting: Setting, environment: Environment): MetadataFact[] {
  const effects = actsOf(tool, args, setting).map(([, effect]) => effect);
  const named = effects.flatMap(([kind, path]) =>
    path !== undefined && ["Reads", "Writes", "Alters", "Deletes", "RemovesTree", "Discards"].includes(kind)
      ? path
      : [],
  );
  const links = [...new Set(named)].flatMap((path): MetadataFact[] => {
    const real = realPath(withTemporaryFolder(path, environment));
    return real === path ? [] : [["real_path", path, real]];
  });
  const entered = effects.flatMap((effect) => (effect[0] === "StraysTo" ? effect[2] : []));
  const present = [...new Set(entered)].filter((folder) => existsSync(`${folder}/.`));
  return [...links, ...present.map((folder): MetadataFact => ["folder_exists", folder])];
}

/** A row for each path, and one for where it leads. */
function pathFacts(relation: string, paths: readonly (string | undefined)[]): MetadataFact[] {
  const spellings = paths.flatMap((path) => (path ? [resolve(path), realPath(resolve(path))] : []));
  return [...new Set(spellings)].map((path) => [relation, path]);
}

export function localFacts(call: HostCall, context: EventContext): MetadataFact[] {
  const { host, event, caller, configuration, policy, setting } = context;
  const { transcript, permissionMode: mode, agent } = event;
  const guarded = [guardHome(caller.environment), configuration.file, program.folder, ...policy.files];
  const facts: MetadataFact[] = [
    ["host", host.name],
    ["cwd", setting.cwd],
    ["project", setting.project],
    ["home", setting.home],
    ["time", new Date().toISOString()],
    ...pathFacts("guard_home", [guardHome(caller.environment)]),
    ...pathFacts("guard_path", guarded),
    ...pathFacts("agent_config", [setting.agentConfig, caller.managed ?? host.installation.managedFolder]),
    ...pathFacts("transcript", [transcript, ...(host.transcripts?.(event) ?? [])]),
    ...pathFacts("temp_dir", [caller.environment.TMPDIR]),
    ...diskFacts(call, setting, caller.environment),
    ...(host.facts?.(context) ?? []),
    ...configurationFacts(configuration),
  ];
  if (mode) facts.push(["permission_mode", mode]);
  if (agent) facts.push(["agent", agent, event.agentType]);
  return facts;
}
