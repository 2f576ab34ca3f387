// Everything that an npm install would add, from npm itself: it writes a lockfile in a copy of the project's manifests.
import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { type JsonObject, objectOf, parseJson, stringOf } from "../../json.ts";
import { expandHome } from "../../paths.ts";
import type { Finding, Lookup } from "../model.ts";
import { runNpm } from "./program.ts";
import { projectAround, workspacesOf } from "./project.ts";
import { dependenciesOf, localPath, readManifest, suitsThisMachine } from "./specs.ts";

export interface NpmInstall {
  /** One of npm's subcommands that rebuild the tree. */
  readonly verb: string;
  readonly specs: readonly string[];
  /** The command's options that bear on what is chosen. */
  readonly options: readonly string[];
  readonly cwd: string;
  readonly registry: string;
  /** Into a place of its own, as a global install or `npx` does. */
  readonly isolated: boolean;
}

export const lockfileNames = ["npm-shrinkwrap.json", "package-lock.json"];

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
    if (isThere)
      return verb === "ci" ? [{ ecosystem: "npm", name, version, tarball, isIncidental: true }] : [];
    if (version === undefined || !/^https?:/.test(tarball ?? "https:")) {
      return [{ subject: name, cause: "it does not come from the registry" }];
    }
    return [{ ecosystem: "npm", name, version, tarball, ageless: entry.inBundle === true }];
  });
}

const confined = [
  ...["--package-lock-only", "--package-lock", "--lockfile-version=3", "--no-dry-run"],
  ...["--no-global", "--location=project", "--allow-git=none", "--allow-remote=none"],
];

/** The runs of npm that leave the lockfile as the subcommand would leave the tree. */
function stepsFor(verb: string): string[][] {
  const saving = (step: string): string[] => [step, "--save", "--no-audit"];
  // Advisories that it cannot mend are no failure.
  if (verb === "audit fix") return [["audit", "fix", "--save", "--audit", "--audit-level=none"]];
  // It installs what is missing too, but saves nothing unless it finds duplicates.
  if (verb === "dedupe") return [saving("install"), ["dedupe", "--no-audit"]];
  return [saving(verb === "ci" || verb === "link" ? "install" : verb)];
}

export async function closureOf(install: NpmInstall, lookup: Lookup): Promise<Finding[]> {
  const around = projectAround(install.cwd, "npm");
  const project = install.isolated ? undefined : around;
  const { folder, root } = project ?? { folder: install.cwd, root: install.cwd };
  const copy = await mkdtemp(join(tmpdir(), "sasy-guard-"));
  try {
    const workplace = project ? join(copy, folder) : join(copy, ".isolated");
    const top = project ? join(copy, root) : workplace;
    mkdirSync(workplace, { recursive: true });
    if (project) {
      for (const member of [root, ...workspacesOf(root, "npm")]) mirrorPackage(copy, member);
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
    for (const step of stepsFor(install.verb)) {
      await runNpm([...step, ...specs, ...install.options, ...confined], workplace, install.registry, lookup);
    }

    const written = lockfileNames.map((name) => join(top, name)).find((file) => existsSync(file));
    if (written === undefined) throw new Error("npm wrote no lockfile");
    return addedBy(objectOf(parseJson(readFileSync(written, "utf8"))), install, project?.root);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}
