// The project that a command of uv, poetry, pdm or pipenv works on.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { JsonObject } from "../../json.ts";
import { folderWith } from "../../paths.ts";
import type { Environment } from "../../protocol.ts";
import { stringsOf, tableAt } from "../files.ts";
import {
  everything,
  Manifests,
  pipfileRequirements,
  projectName,
  readPyproject,
  type Selection,
  workspaceOf,
} from "./manifests.ts";
import { normalName } from "./names.ts";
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

export function declaredBy({ folder, members, manifest, isScript }: Project, manager: string): Requirement[] {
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
export function takenByRun({ args }: PythonCommand, { folder, members, manifest }: Project): Requirement[] {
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

/** One of the lists with which the root of a uv workspace steers every resolution. */
export function uvRequirements({ members: [root] }: Project, manager: string, key: string): Requirement[] {
  const texts = manager === "uv" ? stringsOf(tableAt(readPyproject(root), "tool", "uv")[key]) : [];
  return texts.map((text) => parseRequirement(text, root));
}
