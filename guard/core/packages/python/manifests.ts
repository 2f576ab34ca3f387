// What a Python project declares: in `pyproject.toml`, with each manager's own tables, in a `Pipfile`, or in a script.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { isObject, type JsonObject, listOf, objectOf, stringOf } from "../../json.ts";
import { foldersUp } from "../../paths.ts";
import { readText, readToml, stringsOf, tableAt } from "../files.ts";
import { normalName, standardRange } from "./names.ts";
import { notFromPyPi, parseRequirement, type Requirement, readRequirements } from "./requirements.ts";

/** The parts of a project that a command takes. */
export interface Selection {
  readonly main: boolean;
  readonly extras: readonly string[] | "all";
  readonly groups: readonly string[] | "all";
}

export const everything: Selection = { main: true, extras: "all", groups: "all" };

export function readPyproject(folder: string): JsonObject {
  return readToml(join(folder, "pyproject.toml"));
}

export function projectName(pyproject: JsonObject): string {
  return normalName(
    stringOf(tableAt(pyproject, "project").name ?? tableAt(pyproject, "tool", "poetry").name) ?? "",
  );
}

/** A script's inline metadata, in the shape of a `pyproject.toml`. */
export function inlineMetadata(file: string, text: string): JsonObject | undefined {
  const block = /^# \/\/\/ script[ \t]*\r?\n((?:#.*\r?\n)*?)# \/\/\/[ \t]*\r?$/m.exec(text)?.[1];
  if (block === undefined) return undefined;
  const metadata = readToml(file, block.replace(/^# ?/gm, ""));
  return { project: metadata, tool: metadata.tool };
}

function membersOf(root: string): string[] {
  const { members, exclude } = tableAt(readPyproject(root), "tool", "uv", "workspace");
  const [patterns = [], ignore = []] = [members, exclude].map((globs) =>
    stringsOf(globs).map((glob) => join(glob, "pyproject.toml")),
  );
  return patterns.length === 0
    ? []
    : globSync(patterns, { cwd: root, absolute: true, ignore }).map((file) => dirname(file));
}

/** The folders of the uv workspace that a project belongs to, its root first. */
export function workspaceOf(folder: string): [string, ...string[]] {
  const root = foldersUp(folder).find((above) => membersOf(above).includes(folder)) ?? folder;
  return [root, ...membersOf(root).filter((member) => member !== root)];
}

/** The entries of a table whose names are selected. */
export function selected(table: unknown, names: Selection["extras"]): unknown[] {
  return Object.entries(objectOf(table)).flatMap(([name, value]) =>
    names === "all" || names.includes(normalName(name)) ? [value] : [],
  );
}

/** The URL of the index that a list of sources has under this name. */
export function indexNamed(name: unknown, sources: unknown): string | undefined {
  if (name === undefined) return undefined;
  const url = listOf(sources)
    .map(objectOf)
    .find((source) => source.name === name)?.url;
  return stringOf(url) ?? (/^pypi$/i.test(String(name)) ? "https://pypi.org/simple" : String(name));
}

/** Poetry and pipenv write `name = "^1"` or `name = { version = "^1", … }`. */
function tabled(table: unknown, folder: string, sources: unknown): Requirement[] {
  return Object.entries(objectOf(table)).flatMap(([name, entries]) =>
    (name === "python" ? [] : [entries].flat()).map((entry) => {
      const { version = entry, extras, markers, path, git, url, file, source, index } = objectOf(entry);
      return {
        name: normalName(name),
        range: standardRange(stringOf(version) ?? ""),
        extras: stringsOf(extras).map(normalName),
        marker: stringOf(markers),
        path: typeof path === "string" ? resolve(folder, path) : undefined,
        index: indexNamed(source ?? index, sources),
        problem: git || url || file ? notFromPyPi : undefined,
      };
    }),
  );
}

export function pipfileRequirements(folder: string): Requirement[] {
  const {
    source,
    requires: _python,
    scripts: _scripts,
    pipenv: _settings,
    ...categories
  } = readToml(join(folder, "Pipfile"));
  return Object.values(categories).flatMap((table) => tabled(table, folder, source));
}

function groupEntries(groups: unknown, names: Selection["groups"], seen = new Set<unknown>()): unknown[] {
  return selected(groups, names).flatMap((group) => {
    if (seen.has(group)) return [];
    seen.add(group);
    return listOf(group).flatMap((entry) =>
      isObject(entry) ? groupEntries(groups, [normalName(String(entry["include-group"]))], seen) : [entry],
    );
  });
}

/** Dependencies that only a build would tell, unless they are in files that setuptools is pointed to. */
function computedRequirements(pyproject: JsonObject, folder: string, { extras }: Selection): Requirement[] {
  const dynamic = stringsOf(tableAt(pyproject, "project").dynamic);
  const { dependencies, "optional-dependencies": optional } = tableAt(
    pyproject,
    "tool",
    "setuptools",
    "dynamic",
  );
  const isPoetry = isObject(tableAt(pyproject, "tool").poetry);
  const setup = ["setup.py", "setup.cfg"].map((name) => readText(join(folder, name))).join();
  const isComputed = pyproject.project
    ? (dynamic.includes("dependencies") && !dependencies) ||
      (dynamic.includes("optional-dependencies") && !optional && extras.length > 0)
    : /_require/.test(setup);
  if (isComputed && !isPoetry) {
    return [{ name: folder, range: "", extras: [], problem: "only building it would tell its dependencies" }];
  }
  return [dependencies, ...selected(optional, extras)]
    .flatMap((entry) => stringsOf(objectOf(entry).file))
    .flatMap((file) => readRequirements(resolve(folder, file), folder).requirements);
}

interface Workspace {
  readonly root: string;
  readonly manifest: JsonObject;
  /** The folder of each project, by name. */
  readonly members: ReadonlyMap<string, string>;
}

/** Each requirement as `[tool.uv.sources]` redirects it, in the project or at the root of its workspace. */
function withUvSources(
  requirements: readonly Requirement[],
  pyproject: JsonObject,
  folder: string,
  { root, manifest, members }: Workspace,
): Requirement[] {
  const holders = [[pyproject, folder] as const, [manifest, root] as const];
  const indexes = holders.flatMap(([holder]) => listOf(tableAt(holder, "tool", "uv").index));
  return requirements.flatMap((requirement) => {
    for (const [holder, base] of holders) {
      const sources = selected(tableAt(holder, "tool", "uv").sources, [requirement.name])
        .flat()
        .map(objectOf);
      if (sources.length === 0) continue;
      return sources.map(({ workspace: isMember, path, index, marker }): Requirement => {
        const placed = { ...requirement, marker: stringOf(marker) ?? requirement.marker };
        if (index) return { ...placed, index: indexNamed(index, indexes) };
        const local =
          typeof path === "string"
            ? resolve(base, path)
            : isMember
              ? members.get(requirement.name)
              : undefined;
        return local === undefined ? { ...placed, problem: notFromPyPi } : { ...placed, path: local };
      });
    }
    return [requirement];
  });
}

/** Reads projects, and the local projects that they name in turn, each part once. */
export class Manifests {
  readonly #manager: string;
  readonly #seen = new Set<string>();
  readonly #workspaces = new Map<string, Workspace>();

  constructor(manager: string) {
    this.#manager = manager;
  }

  declaredIn(folder: string, selection: Selection, pyproject = readPyproject(folder)): Requirement[] {
    const { main, extras, groups } = selection;
    const { project, tool } = pyproject;
    const poetry = tableAt(tool, "poetry");
    const hasDev = groups === "all" || groups.includes("dev");
    const written = [
      main && objectOf(project).dependencies,
      ...selected(objectOf(project)["optional-dependencies"], extras),
      groupEntries(pyproject["dependency-groups"], groups),
      hasDev && tableAt(tool, "uv")["dev-dependencies"],
      ...selected(tableAt(tool, "pdm")["dev-dependencies"], groups),
    ].flatMap(stringsOf);
    const tables = [
      main && poetry.dependencies,
      hasDev && poetry["dev-dependencies"],
      ...selected(poetry.group, groups).map((group) => objectOf(group).dependencies),
    ].flatMap((table) => tabled(table, folder, poetry.source));
    const own = projectName(pyproject);
    const standard = written
      .map((text) => parseRequirement(text.replace(/^-e\s+/, ""), folder))
      .map((each) => (each.name === own && own !== "" ? { ...each, path: folder } : each))
      // Poetry's table may give the source of what `[project]` names.
      .filter(
        (each) =>
          !tables.some(({ name, path, index, problem }) => name === each.name && (path ?? index ?? problem)),
      );
    const all = [...standard, ...tables, ...(main ? computedRequirements(pyproject, folder, selection) : [])];
    return this.expand(
      this.#manager === "uv" ? withUvSources(all, pyproject, folder, this.#workspaceOf(folder)) : all,
    );
  }

  #workspaceOf(folder: string): Workspace {
    const known = this.#workspaces.get(folder);
    if (known) return known;
    const folders = workspaceOf(folder);
    const members = new Map(folders.map((member) => [projectName(readPyproject(member)), member]));
    const workspace = { root: folders[0], manifest: readPyproject(folders[0]), members };
    for (const member of folders) this.#workspaces.set(member, workspace);
    return workspace;
  }

  /** What building a project installs for the moment. Nearly every build takes the newest of a few well-known tools. */
  buildRequirements(folder: string): Requirement[] {
    return stringsOf(tableAt(readPyproject(folder), "build-system").requires).map((text) => ({
      ...parseRequirement(text, folder),
      isIncidental: true,
    }));
  }

  /** Puts in the place of each local project what it needs. */
  expand(requirements: readonly Requirement[]): Requirement[] {
    return requirements.flatMap((requirement) => {
      const { path, extras } = requirement;
      if (path === undefined) return [requirement];
      const key = `${path} ${extras}`;
      if (this.#seen.has(key)) return [];
      this.#seen.add(key);
      if (existsSync(path) && statSync(path).isDirectory()) {
        return [
          ...this.declaredIn(path, { main: true, extras, groups: [] }),
          ...this.buildRequirements(path),
        ];
      }
      const name = requirement.name || basename(path);
      return [
        { ...requirement, name, path: undefined, problem: "what it depends on cannot be read in advance" },
      ];
    });
  }
}
