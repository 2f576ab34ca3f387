// What running a project's own code would install: pnpm and deno sync first, and bun and deno fetch what it imports.
import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, resolve } from "node:path";
import semver from "semver";
import { stringOf } from "../../json.ts";
import { folderWith } from "../../paths.ts";
import { pathOf } from "../../shell.ts";
import { readIni, readText, tableAt } from "../files.ts";
import { existingDirectory, type Install, requireUnchanged, scriptText } from "../install.ts";
import type { Finding, Lookup } from "../model.ts";
import { lockedIn } from "./lockfiles.ts";
import {
  declaredIn,
  manifestNames,
  type Project,
  pnpmWorkspace,
  projectAround,
  workspacesOf,
} from "./project.ts";
import { denoSpec, nameIn, readManifest, wantedBy } from "./specs.ts";
import { Disk, projectFindings } from "./sync.ts";
import type { NodeCommand } from "./verbs.ts";

const customaryScript =
  /^(build|dev|lint|format|fmt|check|type-?check|tsc|serve|preview|watch|coverage|e2e)$|^[\w-]+:/;
const sourceFile = /\.[cm]?[jt]sx?$/;
const importPattern = /(?:\bfrom|\bimport|\brequire)\s*\(?\s*["']([^"'\s]+)["']/g;

/** Whether a word that is none of the manager's own names a script, a program or a file of the project. */
export function isScript({ manager, verb }: NodeCommand, cwd: string | undefined): boolean {
  if (manager === "npm") return false;
  if (sourceFile.test(verb) || (manager === "deno" ? denoSpec(verb).length > 0 : customaryScript.test(verb)))
    return true;
  const project = cwd === undefined ? undefined : projectAround(cwd, manager);
  const folders = project ? [project.folder, project.root, ...workspacesOf(project.root, manager)] : [];
  return folders.some((folder) => {
    const manifest = readManifest(folder);
    // Yarn's Plug'n'Play keeps no folder of programs.
    const isListed = ["scripts", "dependencies", "devDependencies"].some((key) =>
      Object.hasOwn(tableAt(manifest, key), verb),
    );
    return isListed || existsSync(join(folder, "node_modules", ".bin", verb));
  });
}

/** From version 11, unless it is told otherwise. */
function pnpmSyncsFirst({ root }: Project): boolean {
  const setting =
    pnpmWorkspace(root).verifyDepsBeforeRun ?? readIni(join(root, ".npmrc"))["verify-deps-before-run"];
  if (setting !== undefined) return setting === "install" || setting === "prompt";
  return (semver.coerce(stringOf(readManifest(root).packageManager))?.major ?? 11) >= 11;
}

/** The modules that a text imports, and those that the local files among them do. */
function importsOf(install: Install, text: string, folder: string, seen = new Set<string>()): string[] {
  return [...text.matchAll(importPattern)].flatMap(([, specifier = ""]) => {
    if (!specifier.startsWith(".")) return [specifier];
    const file = resolve(folder, specifier);
    if (seen.has(file) || !sourceFile.test(file)) return [];
    seen.add(file);
    return importsOf(install, scriptText(install, file), dirname(file), seen);
  });
}

function importedSpecs(
  install: Install,
  { manager, verb, specs, args }: NodeCommand,
  cwd: string,
  home: string,
): string[] {
  if (manager === "bun" && (folderWith("node_modules", cwd) || args.has("no-install"))) return [];
  const [entry = ""] = specs;
  if (manager === "deno" && verb !== "eval" && denoSpec(entry).length > 0) return denoSpec(entry);
  const file = verb !== "eval" && sourceFile.test(entry) ? pathOf(entry, cwd, home) : undefined;
  const text = file
    ? scriptText(install, file)
    : [...specs, ...args.values("e", "p", "eval", "print")].join("\n");
  const imports = importsOf(install, text, file ? dirname(file) : cwd);
  if (manager === "deno") return imports.flatMap(denoSpec);
  return imports
    .filter((specifier) => !isBuiltin(specifier) && specifier !== "bun" && /^@?\w[^:]*$/.test(specifier))
    .flatMap((specifier) => denoSpec(`npm:${specifier}`));
}

/** pnpm keeps a copy of the lockfile that it last installed. */
function isInstalledLock(root: string): boolean {
  const installed = readText(join(root, "node_modules", ".pnpm", "lock.yaml"));
  return installed !== "" && readText(join(root, "pnpm-lock.yaml")).endsWith(installed);
}

function pnpmFindings(install: Install, cwd: string, lookup: Lookup): Finding[] {
  const project = projectAround(cwd, "pnpm");
  if (!project || !pnpmSyncsFirst(project)) return [];
  requireUnchanged(install, manifestNames);
  const disk = new Disk(project.root, "pnpm", lookup);
  const isMet = declaredIn(project, "pnpm").every((each) => each.isOptional || disk.meets(each));
  const hasLock = existsSync(join(project.root, "pnpm-lock.yaml"));
  if (isMet && (!hasLock || isInstalledLock(project.root))) return [];
  return projectFindings(project, "pnpm", disk).filter((each) => "cause" in each || !each.isIncidental);
}

export function scriptFindings(
  install: Install,
  read: NodeCommand,
  place: string | undefined,
  lookup: Lookup,
): Finding[] {
  const { manager } = read;
  const runsCode =
    read.specs.some((spec) => sourceFile.test(spec)) || read.args.has("e", "p", "eval", "print");
  if (manager === "yarn" || (manager === "bun" && !runsCode)) return [];
  const cwd = existingDirectory(place);
  if (manager === "pnpm") return pnpmFindings(install, cwd, lookup);

  const project = projectAround(cwd, manager);
  const imported = importedSpecs(install, read, cwd, lookup.home);
  if (manager === "bun" && imported.length === 0) return [];
  const disk = new Disk(project?.root ?? cwd, manager, lookup);
  const declared = project ? declaredIn(project, manager) : [];
  const locked = project ? lockedIn(project.root, manager).map(({ spec }) => spec) : [];
  // JSR and URLs are not looked up, so the guard asks about one only until it is locked.
  const isSettled = (spec: string): boolean =>
    /^(jsr|https?):/.test(spec) &&
    locked.some((each) => `${each}@`.startsWith(spec.replace(/(?<=^jsr:@[^@]+)(@.*)?$/, "@")));
  const loose = imported
    .filter((spec) => !declared.some(({ alias }) => alias === spec))
    .map((spec) => ({ spec, alias: nameIn(spec), folder: cwd, isOptional: false }));
  const missing = [...loose, ...declared].filter(
    (each) => !each.isOptional && !isSettled(each.spec) && !disk.meets(each),
  );
  if (missing.length === 0) return [];
  const own = project ? projectFindings(project, manager, disk) : [];
  return [
    ...loose.filter((each) => missing.includes(each)).flatMap(({ spec }) => wantedBy(spec)),
    ...own,
  ].filter((each) => ("cause" in each ? !isSettled(each.subject) : !each.isIncidental));
}
