// What uv, poetry, pdm and pipenv bring when they make an environment match a project.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { JsonObject } from "../../json.ts";
import { folderWith } from "../../paths.ts";
import type { Environment } from "../../protocol.ts";
import { stringsOf, tableAt } from "../files.ts";
import { installedIn, pythonOf } from "./environment.ts";
import { Lockfile } from "./lockfiles.ts";
import {
  everything,
  Manifests,
  pipfileRequirements,
  projectName,
  readPyproject,
  type Selection,
  workspaceOf,
} from "./manifests.ts";
import { mayApply } from "./markers.ts";
import { fits, isSameVersion, normalName } from "./names.ts";
import { parseRequirement, type Requirement, readRequirements } from "./requirements.ts";
import type { PythonCommand } from "./verbs.ts";

export interface Project {
  readonly folder: string;
  /** The folders of its workspace, the root first. */
  readonly members: readonly [string, ...string[]];
  readonly lockfile: string;
  readonly virtualEnvironment: string | undefined;
  /** Its `pyproject.toml`, or a script's inline metadata. */
  readonly manifest: JsonObject;
  readonly isScript?: boolean;
}

export function scriptProject(file: string, manifest: JsonObject): Project {
  const folder = dirname(file);
  return {
    folder,
    members: [folder],
    lockfile: `${file}.lock`,
    virtualEnvironment: undefined,
    manifest,
    isScript: true,
  };
}

export function projectAround(
  { manager, args }: PythonCommand,
  cwd: string,
  environment: Environment,
  active: string | undefined,
): Project | undefined {
  const folder =
    manager === "pipenv" ? (folderWith("Pipfile", cwd) ?? cwd) : folderWith("pyproject.toml", cwd);
  if (folder === undefined) return undefined;
  const members: Project["members"] = manager === "uv" ? workspaceOf(folder) : [folder];
  const [root] = members;
  const names = [...args.values("L", "lockfile"), manager === "pipenv" ? "Pipfile.lock" : `${manager}.lock`];
  const lockfiles = [...names, ...(manager === "uv" ? [] : ["pylock.toml"])].map((name) =>
    resolve(root, name),
  );
  const own = resolve(root, (manager === "uv" && environment.UV_PROJECT_ENVIRONMENT) || ".venv");
  const chosen = manager !== "uv" || args.has("active") ? (active ?? own) : own;
  return {
    folder,
    members,
    lockfile: lockfiles.find((file) => existsSync(file)) ?? resolve(root, ...names.slice(0, 1)),
    virtualEnvironment: args.has("isolated") ? undefined : chosen,
    manifest: readPyproject(folder),
  };
}

function declaredBy({ folder, members, manifest, isScript }: Project, manager: string): Requirement[] {
  const manifests = new Manifests(manager);
  if (isScript) return manifests.declaredIn(folder, everything, manifest);
  if (manager !== "pipenv") {
    return members.flatMap((member) => [
      ...manifests.declaredIn(member, everything),
      ...manifests.buildRequirements(member),
    ]);
  }
  // With no Pipfile, pipenv makes one of this.
  const listed = join(folder, "requirements.txt");
  const imports = !existsSync(join(folder, "Pipfile")) && existsSync(listed);
  return manifests.expand(
    imports ? readRequirements(listed, folder).requirements : pipfileRequirements(folder),
  );
}

/** What `uv run` itself needs of a project, which is less than the project locks. */
function takenByRun({ args }: PythonCommand, { folder, members, manifest }: Project): Requirement[] {
  const listed = (...options: string[]): string[] =>
    args
      .values(...options)
      .flatMap((list) => list.split(","))
      .map(normalName);
  const { "default-groups": defaults = ["dev"] } = tableAt(manifest, "tool", "uv");
  const left = [...listed("no-group"), ...(args.has("no-dev") ? ["dev"] : [])];
  const usual = args.has("no-default-groups")
    ? []
    : stringsOf(defaults)
        .map(normalName)
        .filter((name) => !left.includes(name));
  const selection: Selection = {
    main: true,
    extras: args.has("all-extras") ? "all" : listed("extra"),
    groups:
      args.has("all-groups") || defaults === "all" ? "all" : [...usual, ...listed("group", "only-group")],
  };
  const named = members.filter((member) => listed("package").includes(projectName(readPyproject(member))));
  const takesAll = args.has("all-packages") || manifest.project === undefined;
  const manifests = new Manifests("uv");
  return (takesAll ? members : named.length > 0 ? named : [folder]).flatMap((member) =>
    manifests.declaredIn(member, selection),
  );
}

/** `named` are the requirements on the command line, which take the place of the project's own. */
export function syncRequirements(
  read: PythonCommand,
  project: Project,
  named: readonly Requirement[],
): Requirement[] {
  const { manager, action, args } = read;
  const installed = installedIn(project.virtualEnvironment);
  const python = pythonOf(project.virtualEnvironment);
  const lock = new Lockfile(project.lockfile);
  const settings = tableAt(readPyproject(project.members[0]), "tool", "uv");
  const overrides = stringsOf(manager === "uv" && settings["override-dependencies"]).map((text) =>
    parseRequirement(text, project.folder),
  );
  const overridden = (each: Requirement): Requirement =>
    overrides.find(({ name }) => name === each.name) ?? each;
  const isLocked = ({ name, range }: Requirement): boolean =>
    lock.requirements.some(
      (each) => each.name === name && (each.locked === undefined || fits(each.locked, range)),
    );
  const isInstalled = ({ name, locked, range, problem }: Requirement): boolean => {
    const version = installed.get(name);
    if (version === undefined) return false;
    return locked === undefined
      ? problem !== undefined || fits(version, range)
      : isSameVersion(version, locked);
  };
  // A project whose dependencies only a build would tell has them in its lockfile.
  const isSettled = (each: Requirement): boolean =>
    isLocked(each) || (project.members.includes(each.name) && lock.requirements.length > 0);

  const declared = declaredBy(project, manager).map(overridden);
  const lockedOverrides = overrides.filter(({ name }) =>
    lock.requirements.some((each) => each.name === name),
  );
  const unlocked = args.has("frozen")
    ? []
    : [...declared, ...lockedOverrides].filter((each) => !isSettled(each));
  const upgradesAll =
    args.has("U", "upgrade", "regenerate", "upgrade-group") || (action === "update" && named.length === 0);
  const chosen = [
    ...args
      .values("P", "upgrade-package")
      .filter(() => manager === "uv")
      .map((text) => parseRequirement(text, project.folder)),
    ...(action === "update" ? named : []),
  ];
  const upgraded = [
    ...(upgradesAll ? lock.requirements.map((each) => ({ ...each, range: "", locked: undefined })) : []),
    ...chosen,
  ].flatMap((each) => {
    const limits =
      each.range === "" && !args.has("unconstrained")
        ? declared.filter(({ name }) => name === each.name)
        : [];
    return limits.length > 0 ? limits.map(({ range }) => ({ ...each, range })) : [each];
  });

  // `add` keeps a locked version that fits, and any other version gives way to what is named or declared.
  const added = action === "add" ? named.filter((each) => each.range === "" || !isLocked(each)) : [];
  const replaced = new Set(
    [...upgraded, ...(action === "remove" ? named : added.filter(({ range }) => range))].map(
      ({ name }) => name,
    ),
  );
  const outdated = new Set(
    unlocked.filter(({ marker, isIncidental }) => !marker && !isIncidental).map(({ name }) => name),
  );
  const kept = lock.requirements.filter(({ name }) => !replaced.has(name) && !outdated.has(name));
  const asked = unlocked.filter(({ name }) => !replaced.has(name));
  const lacking = [
    ...kept.filter((each) => !isInstalled(each)),
    ...asked.filter((each) => !(each.problem && isInstalled(each))),
  ];

  if (action === "run" && !project.isScript && upgraded.length === 0) {
    const taken = takenByRun(read, project)
      .map(overridden)
      .filter((each) => !each.isIncidental && mayApply(each.marker, python));
    const needed = lock.neededBy(taken, python);
    const isInSync =
      (installed.size > 0 || lock.requirements.length === 0) &&
      taken.every((each) =>
        isSettled(each) || args.has("frozen") ? true : lock.requirements.length === 0 && isInstalled(each),
      ) &&
      lock.requirements.every((each) => !needed.has(each.name + each.range) || isInstalled(each));
    if (isInSync) {
      // The rest is for other extras and groups, or for other platforms.
      const here = declared.filter((each) => !each.isIncidental && mayApply(each.marker, python));
      const possible = lock.neededBy(here, python);
      return lacking
        .filter((each) => !isInstalled(each) && (here.includes(each) || possible.has(each.name + each.range)))
        .map((each) => ({ ...each, isIncidental: true }));
    }
  }
  // Malware on disk must not stand in the way of the commands that remove or replace it.
  const present =
    action === "sync" ? kept.filter(isInstalled).map((each) => ({ ...each, isIncidental: true })) : [];
  return [...added, ...upgraded, ...lacking, ...present];
}
