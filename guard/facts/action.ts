// The rows of `ActionMetadata` that need no look-up. docs/guard-facts.md lists them.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { MetadataFact } from "../../runtime/index.ts";
import { type Configuration, configurationFacts } from "../configuration.ts";
import type { HookEvent } from "../events.ts";
import { actsOf, shellTextOf } from "../functors/tools.ts";
import type { Setting } from "../graph/builder.ts";
import type { Call } from "../graph/calls.ts";
import { agentConfigFolder, program, realPath, systemManagedFolder } from "../paths.ts";
import type { LoadedPolicy } from "../policy/library.ts";
import { type Caller, type Environment, guardHome, userHome } from "../protocol.ts";
import { type PlacedCommand, placedCommands } from "../shell.ts";
import { agentFolder } from "../transcript/files.ts";

/** All that is known of a hook event before the graph is consulted. */
export interface Occasion {
  readonly event: HookEvent;
  readonly caller: Caller;
  readonly configuration: Configuration;
  readonly policy: LoadedPolicy;
  readonly setting: Setting;
}

export function settingOf({ cwd }: Pick<HookEvent, "cwd">, { environment }: Caller): Setting {
  const home = userHome(environment);
  const project = realPath(resolve(home, environment.CLAUDE_PROJECT_DIR || cwd || environment.PWD || "."));
  return {
    cwd: realPath(resolve(project, cwd ?? ".")),
    home,
    project,
    agentConfig: agentConfigFolder(environment),
  };
}

/** The commands of a call, if its tool runs a shell. */
export function commandsOf({ tool, args }: Call, setting: Setting): PlacedCommand[] {
  const text = shellTextOf(tool, args);
  return text === undefined ? [] : placedCommands(text, setting);
}

/** Unset, `$TMPDIR/x` is `/x`, which matters only if something is there. */
function withTemporaryFolder(path: string, environment: Environment): string {
  const [start, name = ""] = /^\/\$(TMPDIR|TEMP|TMP)(?=\/|$)/.exec(path) ?? [];
  if (!start) return path;
  const expanded = resolve("/", `${environment[name] ?? ""}${path.slice(start.length)}`);
  return environment[name] || existsSync(expanded) ? expanded : path;
}

function diskFacts({ tool, args }: Call, setting: Setting, environment: Environment): MetadataFact[] {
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

export function localFacts(
  call: Call,
  { event, caller, configuration, policy, setting }: Occasion,
): MetadataFact[] {
  const { transcript_path: transcript, permission_mode: mode, agent_id: agent } = event;
  const guarded = [guardHome(caller.environment), configuration.file, program.folder, ...policy.files];
  const facts: MetadataFact[] = [
    ["cwd", setting.cwd],
    ["project", setting.project],
    ["home", setting.home],
    ["time", new Date().toISOString()],
    ...pathFacts("guard_home", [guardHome(caller.environment)]),
    ...pathFacts("guard_path", guarded),
    ...pathFacts("agent_config", [setting.agentConfig, caller.managed ?? systemManagedFolder]),
    ...pathFacts("transcript", transcript ? [transcript, agentFolder(transcript)] : []),
    ...pathFacts("temp_dir", [caller.environment.TMPDIR]),
    ...diskFacts(call, setting, caller.environment),
    ...configurationFacts(configuration),
  ];
  if (mode) facts.push(["permission_mode", mode]);
  if (agent) facts.push(["agent", agent, event.agent_type]);
  return facts;
}
