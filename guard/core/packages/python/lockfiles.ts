// The lockfiles of uv, poetry, pdm and pipenv, and the standard `pylock.toml`.
import { basename } from "node:path";
import { type JsonObject, listOf, objectOf, stringOf } from "../../json.ts";
import { readJson, readToml, stringsOf } from "../files.ts";
import { indexNamed, type Selection, selected } from "./manifests.ts";
import { mayApply } from "./markers.ts";
import { fits, normalName, pinnedVersion } from "./names.ts";
import { notFromPyPi, type Requirement } from "./requirements.ts";

export const lockfileNames = ["uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml"];

export function isPylock(file: string): boolean {
  return /^pylock\.(.+\.)?toml$/.test(basename(file));
}

interface Origin {
  readonly isLocal: unknown;
  readonly isRemote: unknown;
  readonly index?: unknown;
}

function originOf(file: string, entry: JsonObject): Origin {
  const source = objectOf(entry.source);
  if (isPylock(file)) {
    const { url } = objectOf(listOf(entry.wheels)[0] ?? entry.sdist);
    return { isLocal: entry.directory, isRemote: entry.vcs ?? entry.archive, index: entry.index ?? url };
  }
  if (basename(file) === "pdm.lock") return { isLocal: entry.path, isRemote: entry.git ?? entry.url };
  if (basename(file) === "poetry.lock") {
    const { type = "legacy", url = "https://pypi.org/simple" } = source;
    return { isLocal: type === "directory", isRemote: type !== "legacy", index: url };
  }
  const isLocal = source.editable ?? source.virtual ?? source.directory;
  return { isLocal, isRemote: source.git ?? source.url ?? source.path, index: source.registry };
}

function lockedRequirement(
  file: string,
  entry: JsonObject,
  { isLocal, isRemote, index }: Origin,
): Requirement[] {
  const name = normalName(stringOf(entry.name) ?? "");
  if (name === "") throw new Error(`${file} has a package with no name`);
  if (isLocal) return [];
  const locked = stringOf(entry.version);
  const range = locked === undefined ? "" : `==${locked}`;
  const marker = stringOf(entry.marker ?? entry.markers);
  return [
    {
      name,
      range,
      locked,
      extras: [],
      marker,
      index: stringOf(index),
      problem: isRemote ? notFromPyPi : undefined,
    },
  ];
}

function pipenvLock(file: string): Requirement[] {
  const { _meta: meta, ...categories } = readJson(file);
  return Object.values(categories)
    .flatMap((table) => Object.entries(objectOf(table)))
    .flatMap(([name, value]) => {
      const { version, markers, path, git, file: url, index } = objectOf(value);
      const origin = {
        isLocal: path,
        isRemote: git ?? url,
        index: indexNamed(index, objectOf(meta).sources),
      };
      return lockedRequirement(
        file,
        { name, markers, version: pinnedVersion(stringOf(version) ?? "") },
        origin,
      );
    });
}

function edgesOf(entry: JsonObject, extras: Selection["extras"]): JsonObject[] {
  return [entry.dependencies, ...selected(entry["optional-dependencies"], extras)]
    .flatMap(listOf)
    .map(objectOf);
}

export class Lockfile {
  /** Without the local projects, whose manifests say what they need now. */
  readonly requirements: readonly Requirement[];
  readonly #entries: readonly JsonObject[];

  constructor(file: string) {
    const isJson = basename(file) === "Pipfile.lock";
    const { package: entries, packages } = isJson ? ({} as JsonObject) : readToml(file);
    this.#entries = listOf(entries ?? packages).map(objectOf);
    this.requirements = isJson
      ? pipenvLock(file)
      : this.#entries.flatMap((entry) => lockedRequirement(file, entry, originOf(file, entry)));
  }

  /** Whether it has a version that the requirement allows, from the same kind of source. */
  meets({ name, range, problem }: Requirement): boolean {
    return this.requirements.some(
      (each) =>
        each.name === name &&
        !each.problem === !problem &&
        (each.locked === undefined || fits(each.locked, range)),
    );
  }

  /** The packages of a `uv.lock` that no other depends on. */
  unreferenced(): Requirement[] {
    const edges = this.#entries.flatMap((entry) => edgesOf(entry, "all"));
    const names = new Set(edges.map(({ name }) => name));
    return this.requirements.filter(({ name }) => !names.has(name));
  }

  /** The packages of a `uv.lock` that these requirements need here, at any depth. */
  neededBy(requirements: readonly Requirement[], python: string | undefined): Requirement[] {
    const needed = new Set<string>();
    const seen = new Set<string>();
    const visit = (name: unknown, version: unknown, extras: Selection["extras"]): void => {
      for (const entry of this.#entries.filter(
        (each) => each.name === name && (version ?? each.version) === each.version,
      )) {
        const [label, forks] = [`${entry.name}==${entry.version}`, stringsOf(entry["resolution-markers"])];
        if (seen.has(label + extras) || (forks.length > 0 && !forks.some((fork) => mayApply(fork, python))))
          continue;
        seen.add(label + extras);
        needed.add(label);
        for (const edge of edgesOf(entry, extras)) {
          if (mayApply(stringOf(edge.marker), python)) visit(edge.name, edge.version, stringsOf(edge.extra));
        }
      }
    };
    for (const { name, extras } of requirements) visit(name, undefined, extras);
    return this.requirements.filter(({ name, locked }) => needed.has(`${name}==${locked}`));
  }
}
