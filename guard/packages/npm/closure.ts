// Everything that an npm install would add, from npm itself: it writes a lockfile in a copy of the project's manifests.
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { type JsonObject, listOf, objectOf, parseJson, stringOf } from "../../json.ts";
import { expandHome, foldersUp } from "../../paths.ts";
import type { Finding, Lookup } from "../model.ts";
import { runNpm } from "./program.ts";
import { dependenciesOf, localPath, readManifest } from "./specs.ts";

export interface NpmInstall {
  readonly verb: "install" | "ci" | "update";
  readonly specs: readonly string[];
  /** The command's options that bear on what is chosen. */
  readonly options: readonly string[];
  readonly cwd: string;
  /** Into a place of its own, as a global install or `npx` does. */
  readonly isolated: boolean;
}

export const lockfileNames = ["npm-shrinkwrap.json", "package-lock.json"];

export function workspacesOf(root: string): string[] {
  const { workspaces } = readManifest(root);
  const patterns = listOf(objectOf(workspaces).packages ?? workspaces).map((glob) => `${glob}/package.json`);
  if (patterns.length === 0) return [];
  return globSync(patterns, { cwd: root, absolute: true, ignore: ["**/node_modules/**"] }).map((file) =>
    dirname(file),
  );
}

/** The package that `cwd` lies in, and the workspace root that it belongs to. */
export function projectAround(cwd: string): { folder: string; root: string } | undefined {
  const packages = foldersUp(cwd).filter((folder) => existsSync(join(folder, "package.json")));
  const [folder, ...above] = packages;
  if (folder === undefined) return undefined;
  return { folder, root: above.find((candidate) => workspacesOf(candidate).includes(folder)) ?? folder };
}

/** Each file goes to its absolute path under `copy`, so that relative `file:` dependencies still resolve. */
function mirror(copy: string, file: string): void {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return;
  mkdirSync(dirname(join(copy, file)), { recursive: true });
  copyFileSync(file, join(copy, file));
}

function mirrorPackage(copy: string, path: string): void {
  if (existsSync(join(copy, path, "package.json"))) return;
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) {
    mirror(copy, path);
    return;
  }
  mirror(copy, join(path, "package.json"));
  for (const local of dependenciesOf(readManifest(path)).map(localPath)) {
    if (local !== undefined) mirrorPackage(copy, resolve(path, local));
  }
}

function suitsThisMachine({ os, cpu }: JsonObject): boolean {
  const allows = (list: readonly unknown[], value: string): boolean =>
    !list.includes(`!${value}`) &&
    (list.includes(value) || list.every((entry) => String(entry).startsWith("!")));
  return allows(listOf(os), process.platform) && allows(listOf(cpu), process.arch);
}

function addedBy(lockfile: JsonObject, { verb, options }: NpmInstall, root: string | undefined): Finding[] {
  const omitsDev = options.includes("--omit=dev") && !options.includes("--include=dev");
  return Object.entries(objectOf(lockfile.packages)).flatMap(([path, value]): Finding[] => {
    const entry = objectOf(value);
    const name = stringOf(entry.name) ?? path.split("node_modules/").at(-1) ?? "";
    const [version, tarball] = [stringOf(entry.version), stringOf(entry.resolved)];
    const isLocal = !path.includes("node_modules/") || entry.link || tarball?.startsWith("file:");
    if (isLocal || (entry.dev && omitsDev) || (entry.optional && !suitsThisMachine(entry))) return [];
    const isThere =
      root !== undefined && version !== undefined && readManifest(join(root, path)).version === version;
    // `npm ci` unpacks everything again, and runs its scripts.
    if (isThere) return verb === "ci" ? [{ ecosystem: "npm", name, version, ageless: true }] : [];
    if (version === undefined || !/^https?:/.test(tarball ?? "https:")) {
      return [{ subject: name, cause: "it does not come from the registry" }];
    }
    return [{ ecosystem: "npm", name, version, tarball, ageless: entry.inBundle === true }];
  });
}

export async function closureOf(install: NpmInstall, lookup: Lookup): Promise<Finding[]> {
  const around = projectAround(install.cwd);
  const project = install.isolated ? undefined : around;
  const { folder, root } = project ?? { folder: install.cwd, root: install.cwd };
  const copy = await mkdtemp(join(tmpdir(), "sasy-guard-"));
  try {
    const workplace = project ? join(copy, folder) : join(copy, ".isolated");
    const top = project ? join(copy, root) : workplace;
    mkdirSync(workplace, { recursive: true });
    if (project) {
      for (const member of [root, ...workspacesOf(root)]) mirrorPackage(copy, member);
      for (const name of [...lockfileNames, "yarn.lock"]) mirror(copy, join(root, name));
    } else writeFileSync(join(top, "package.json"), "{}");
    const settings = join(around?.root ?? root, ".npmrc");
    if (existsSync(settings)) copyFileSync(settings, join(top, ".npmrc"));

    const specs = install.specs.map((spec) => {
      const local = localPath(spec);
      if (local === undefined) return spec;
      const path = resolve(install.cwd, expandHome(local, lookup.home));
      mirrorPackage(copy, path);
      return `file:${relative(workplace, join(copy, path))}`;
    });
    const verb = install.verb === "ci" ? "install" : install.verb;
    const lockOnly = [
      "--package-lock-only",
      "--package-lock",
      "--lockfile-version=3",
      "--no-dry-run",
      "--save",
    ];
    const confined = ["--no-global", "--location=project", "--allow-git=none", "--allow-remote=none"];
    await runNpm([verb, ...specs, ...install.options, ...lockOnly, ...confined], workplace, lookup);

    const written = lockfileNames.map((name) => join(top, name)).find((file) => existsSync(file));
    if (written === undefined) throw new Error("npm wrote no lockfile");
    return addedBy(objectOf(parseJson(readFileSync(written, "utf8"))), install, project?.root);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}
