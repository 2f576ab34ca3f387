// The rows of `ActionMetadata` that need no look-up. docs/guard-facts.md lists them.
import { resolve } from "node:path";
import type { MetadataFact } from "../../runtime/index.ts";
import { type Configuration, configurationFacts } from "../configuration.ts";
import type { HookEvent } from "../events.ts";
import { actsOf, shellTextOf } from "../functors/tools.ts";
import type { Setting } from "../graph/builder.ts";
import type { Call } from "../graph/calls.ts";
import { agentConfigFolder, program, realPath, systemManagedFolder } from "../paths.ts";
import type { LoadedPolicy } from "../policy/library.ts";
import { type Caller, guardHome, userHome } from "../protocol.ts";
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

function linkFacts({ tool, args }: Call, setting: Setting): MetadataFact[] {
  const named = actsOf(tool, args, setting).flatMap(([, [kind, path]]) =>
    path !== undefined && ["Reads", "Writes", "Alters", "Deletes"].includes(kind) ? path : [],
  );
  return [...new Set(named)].flatMap((path): MetadataFact[] => {
    const real = realPath(path);
    return real === path ? [] : [["real_path", path, real]];
  });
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
    ...linkFacts(call, setting),
    ...configurationFacts(configuration),
  ];
  if (mode) facts.push(["permission_mode", mode]);
  if (agent) facts.push(["agent", agent, event.agent_type]);
  return facts;
}
