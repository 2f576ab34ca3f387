// The guard gets into pi as one small file among its extensions, which loads the rest from this package.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../../frame/errors.ts";
import { textsIn } from "../../core/functors/meaning.ts";
import { fits } from "../../core/functors/paths.ts";
import { textOnDisk } from "../../core/graph/sources.ts";
import { objectOf, parseJson } from "../../core/json.ts";
import { expandHome, program } from "../../core/paths.ts";
import { userHome } from "../../core/protocol.ts";
import type { HookSurvey, HostFolders, Installation, Target } from "../../core/settings/installation.ts";

const fileName = "sasy-guard.js";
const heading = "// Written by `sasy-guard install --host pi`.";

const programs = {
  node: process.execPath,
  client: program.client,
  extension: join(program.folder, "guard", "hosts", "pi", "extension", "index.js"),
};

/** After `/reload`, pi goes on without an extension that fails to load. So this one never fails. */
const loader = `${heading}
const programs = ${JSON.stringify(programs)};

export default async function (pi) {
  try {
    (await import(programs.extension)).guard(pi, programs);
  } catch (error) {
    const reason = \`sasy-guard could not judge this, so it is blocked: \${error.message}
To recover, the user runs \\\`sasy-guard install --host pi\\\` in their own terminal, and restarts pi.\`;
    pi.on("tool_call", () => ({ block: true, reason }));
  }
}
`;

function folderOf(scope: Target["scope"], { project, agentConfig }: HostFolders): string {
  return scope === "project" ? join(project, ".pi") : agentConfig;
}

function fileOf(scope: Target["scope"], folders: HostFolders): string {
  return join(folderOf(scope, folders), "extensions", fileName);
}

function jsonIn(file: string): Record<string, unknown> {
  return objectOf(parseJson(textOnDisk(file) ?? ""));
}

/** `pi config` switches an extension off with `-PATH`. `!GLOB` does too, unless a `+PATH` names it. */
function isSwitchedOff(file: string, settings: string): boolean {
  const names = [file, fileName, `extensions/${fileName}`];
  const signs = textsIn(jsonIn(settings), "extensions")
    .filter((entry) => names.some((name) => fits(entry.slice(1).replace(/^\.\//, ""), name)))
    .map((entry) => entry[0]);
  return signs.includes("-") || (signs.includes("!") && !signs.includes("+"));
}

function faultsOf(scope: Target["scope"], folders: HostFolders): string[] {
  const file = fileOf(scope, folders);
  const mend = `run \`sasy-guard install --host pi --scope ${scope}\``;
  const named = parseJson(/^const programs = (.*);\r?$/m.exec(textOnDisk(file) ?? "")?.[1] ?? "");
  const paths = textsIn(objectOf(named), ...Object.keys(programs));
  const settings = join(folderOf(scope, folders), "settings.json");
  const beside = (name: string): string => join(dirname(file), name);
  const manifest = textsIn(objectOf(jsonIn(beside("package.json")).pi), "extensions");
  const entry =
    manifest.length > 0 ? beside("package.json") : ["index.ts", "index.js"].map(beside).find(existsSync);
  const isListed = manifest.some((path) => resolve(dirname(file), path) === file);
  const ignoring = [".gitignore", ".ignore", ".fdignore"].map(beside).filter((list) => {
    const last = textOnDisk(list)
      ?.split("\n")
      .findLast((line) => fits(line.trim().replace(/^!?\/?/, ""), fileName));
    return last !== undefined && !last.startsWith("!");
  });
  return [
    ...(paths.length === 0 ? [`${file} has been changed; ${mend}`] : []),
    ...paths
      .filter((path) => !existsSync(path))
      .map((path) => `the extension runs ${path}, which is gone; ${mend}`),
    ...(isSwitchedOff(file, settings) ? [`${settings} switches the extension off; see \`pi config\``] : []),
    ...(entry && !isListed ? [`pi loads nothing else from the folder of ${entry}`] : []),
    ...ignoring.map((list) => `${list} hides the extension from pi`),
  ];
}

function survey(folders: HostFolders): HookSurvey {
  const scopes = (["user", "project"] as const).filter((scope) =>
    textOnDisk(fileOf(scope, folders))?.includes(heading),
  );
  const faults = scopes.map((scope) => faultsOf(scope, folders));
  const notes = [
    ...(scopes.length > 0 ? [] : ["not installed; run `sasy-guard install --host pi`"]),
    ...scopes.map((scope) => `in ${fileOf(scope, folders)}`),
    ...faults.flat(),
  ];
  return {
    hooks: { works: faults.some((list) => list.length === 0), notes },
    isInstalled: scopes.length > 0,
    isManaged: false,
    switchedOffBy: [
      "starting pi with --no-extensions, or with another --agent-dir or PI_CODING_AGENT_DIR",
      ...(scopes.includes("user")
        ? []
        : ["starting pi in another folder, or not trusting this project in pi"]),
      "switching the extension off in `pi config`",
      "another extension of pi, or any process of yours that edits pi's settings or the state folder",
    ],
  };
}

export const installation: Installation = {
  configFolder(environment) {
    const home = userHome(environment);
    return resolve(expandHome(environment.PI_CODING_AGENT_DIR || "~/.pi/agent", home));
  },
  install(target) {
    const file = fileOf(target.scope, target);
    const edit = (text: string): string => {
      if (text.trim() === "" || text.includes(heading)) return loader;
      throw new InputError("sasy-guard did not write this file; rename it, and install again", { file });
    };
    return { file, edit };
  },
  uninstall: (target) => ({
    file: fileOf(target.scope, target),
    edit: (text) => (text.includes(heading) ? undefined : text),
  }),
  nextStep: "A pi that is running loads the guard at its next /reload.",
  survey,
};
