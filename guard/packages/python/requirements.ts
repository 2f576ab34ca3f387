import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parse as parseToml, TomlError } from "smol-toml";
import { type JsonObject, listOf, objectOf, stringOf } from "../../json.ts";
import { folderWith } from "../../paths.ts";
import type { Finding } from "../model.ts";
import { normalName } from "./names.ts";

const requirement =
  /^([a-z0-9][\w.-]*) *(?:\[[^\]]*\])? *(?:\(?([<>=!~][^;()]*)\)?|@ *(latest|v?\d[\w.!+-]*))? *(?:;.*)?$/is;

/** What a requirement such as `requests[socks]>=2` asks of the index. A local path asks nothing. */
export function wantedBy(text: string): Finding[] {
  const isRemote = /[a-z]:\/\//i.test(text) && !/(^|@ *)file:/.test(text);
  if (!isRemote && /^[.~/]|^[\w.-]+\/|(^|@ *)file:|\.(whl|zip|tar\.gz)$/.test(text)) return [];
  const [, name, range, at = "latest"] = requirement.exec(text.replaceAll("\t", " ").trim()) ?? [];
  if (name === undefined) {
    return [
      { subject: text, cause: isRemote ? "it does not come from PyPI" : "it is not a plain requirement" },
    ];
  }
  const versions = range?.replaceAll(" ", "") ?? (at === "latest" ? "" : `==${at}`);
  return [{ ecosystem: "PyPI", name: normalName(name), range: versions }];
}

export function otherIndex(subject: string, index: string, pypiUrl: string): Finding[] {
  const host = URL.parse(index.replace(/^[\w-]+=/, ""))?.host;
  const isKnown = host === undefined || host === "pypi.org" || host === new URL(pypiUrl).host;
  return isKnown ? [] : [{ subject, cause: `it may install from another index, ${host}` }];
}

function readUtf8(file: string): string {
  if (!existsSync(file)) throw new Error(`${file} does not exist`);
  const text = readFileSync(file, "utf8");
  if (text.includes("\0")) throw new Error(`${file} looks like UTF-16`);
  return text.replace(/^\uFEFF/, "");
}

function readToml(file: string): JsonObject {
  try {
    return parseToml(readUtf8(file));
  } catch (error) {
    throw error instanceof TomlError ? new Error(`${file}:${error.line} is not valid TOML`) : error;
  }
}

export interface Requirements {
  readonly wanted: Finding[];
  /** Constraints files, which narrow versions and install nothing. */
  readonly constraints: string[];
}

export function readRequirements(file: string, pypiUrl: string, seen = new Set<string>()): Requirements {
  const found: Requirements = { wanted: [], constraints: [] };
  if (seen.has(file)) return found;
  seen.add(file);
  if (file.endsWith(".toml")) return { ...found, wanted: declaredIn(readToml(file)) };
  for (const written of readUtf8(file)
    .replace(/\\\r?\n/g, "")
    .split(/\r\n?|\n/)) {
    const line = written.replace(/(^|\s)#.*/s, "").trim();
    const [, option, value = ""] = /^(--[\w-]+|-\w)[=\s]*(.*)$/s.exec(line) ?? [];
    if (option === undefined)
      found.wanted.push(...(line === "" ? [] : wantedBy(line.replace(/\s--\w.*/s, ""))));
    else if (["-r", "--requirement"].includes(option)) {
      const nested = readRequirements(resolve(dirname(file), value), pypiUrl, seen);
      found.wanted.push(...nested.wanted);
      found.constraints.push(...nested.constraints);
    } else if (["-c", "--constraint"].includes(option)) found.constraints.push(resolve(dirname(file), value));
    else if (["-e", "--editable"].includes(option))
      found.wanted.push(...(value.includes("://") ? wantedBy(value) : []));
    else found.wanted.push(...otherIndex(file, value, pypiUrl));
  }
  return found;
}

function declaredIn({ project, "dependency-groups": groups }: JsonObject): Finding[] {
  const { dependencies, "optional-dependencies": extras } = objectOf(project);
  return [dependencies, ...Object.values(objectOf(extras)), ...Object.values(objectOf(groups))]
    .flatMap(listOf)
    .flatMap((entry) => (typeof entry === "string" ? wantedBy(entry) : []));
}

/** What `uv sync` installs: the lockfile, and whatever the project has declared since. */
export function uvProject(cwd: string, pypiUrl: string, upgrades: boolean): Finding[] {
  const project = folderWith("pyproject.toml", cwd);
  const declared = project ? readRequirements(join(project, "pyproject.toml"), pypiUrl).wanted : [];
  const root = folderWith("uv.lock", cwd);
  const locked = root ? listOf(readToml(join(root, "uv.lock")).package).map(objectOf) : [];
  const names = new Set(locked.map(({ name }) => normalName(String(name))));
  const pinned = locked.flatMap((entry): Finding[] => {
    const name = normalName(stringOf(entry.name) ?? "");
    if (name === "") throw new Error("uv.lock has a package with no name");
    const { git, url, registry } = objectOf(entry.source ?? { registry: pypiUrl });
    const version = stringOf(entry.version);
    if (git || url) return [{ subject: name, cause: "it does not come from PyPI" }];
    if (typeof registry !== "string" || version === undefined) return [];
    const elsewhere = otherIndex(name, registry, pypiUrl);
    if (elsewhere.length > 0) return elsewhere;
    return [upgrades ? { ecosystem: "PyPI", name, range: "" } : { ecosystem: "PyPI", name, version }];
  });
  return [...pinned, ...declared.filter((finding) => !("name" in finding && names.has(finding.name)))];
}
