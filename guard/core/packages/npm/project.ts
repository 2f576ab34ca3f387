// A JavaScript project: its workspaces, and what their manifests ask for.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { type JsonObject, objectOf, stringOf } from "../../json.ts";
import { foldersUp } from "../../paths.ts";
import { readJson, readYaml, stringsOf, tableAt } from "../files.ts";
import { denoSpec, dependenciesOf, localPath, nameIn, readManifest } from "./specs.ts";

const denoManifests = ["deno.json", "deno.jsonc"];
export const manifestNames = ["package.json", "pnpm-workspace.yaml", ...denoManifests];

export interface Project {
  /** The package that the command runs in. */
  readonly folder: string;
  /** The root of its workspace. */
  readonly root: string;
}

/** A spec, with the folder of the manifest that asks for it and the name that it goes by there. */
export interface Declared {
  readonly spec: string;
  readonly alias: string;
  readonly folder: string;
  /** It may rightly be missing after an install. */
  readonly isOptional: boolean;
}

function denoManifest(folder: string): JsonObject {
  return Object.assign({}, ...denoManifests.map((name) => readJson(join(folder, name))));
}

function namesFor(manager: string): string[] {
  return ["package.json", ...(manager === "deno" ? denoManifests : [])];
}

export function pnpmWorkspace(root: string): JsonObject {
  return readYaml(join(root, "pnpm-workspace.yaml"));
}

export function workspacesOf(root: string, manager: string): string[] {
  const { workspaces } = readManifest(root);
  const { workspace } = manager === "deno" ? denoManifest(root) : { workspace: undefined };
  const globs = [
    objectOf(workspaces).packages ?? workspaces,
    objectOf(workspace).members ?? workspace,
    manager === "pnpm" || manager === "bun" ? pnpmWorkspace(root).packages : [],
  ].flatMap(stringsOf);
  if (globs.length === 0) return [];
  const patterns = globs.flatMap((glob) =>
    namesFor(manager).map((name) => `${glob.replace(/\/+$/, "")}/${name}`),
  );
  const files = globSync(patterns, { cwd: root, absolute: true, ignore: ["**/node_modules/**"] });
  return [...new Set(files.map((file) => dirname(file)))];
}

export function projectAround(cwd: string, manager: string): Project | undefined {
  const holding = (names: readonly string[]): string[] =>
    foldersUp(cwd).filter((folder) => names.some((name) => existsSync(join(folder, name))));
  const [pnpmRoot] = manager === "pnpm" ? holding(["pnpm-workspace.yaml"]) : [];
  const [folder = pnpmRoot, ...above] = holding(namesFor(manager));
  if (folder === undefined) return undefined;
  const root = pnpmRoot ?? above.find((candidate) => workspacesOf(candidate, manager).includes(folder));
  return { folder, root: root ?? folder };
}

/** `name@catalog:` and `name@catalog:which` as the workspace's catalog has them. */
export function catalogReader(root: string): (spec: string) => string {
  const manifest = readManifest(root);
  const holders = [pnpmWorkspace(root), readYaml(join(root, ".yarnrc.yml")), manifest.workspaces, manifest];
  return (spec) => {
    const [, name, which] = /^(.+)@catalog:(.*)$/.exec(spec) ?? [];
    if (name === undefined) return spec;
    const catalogs = holders.flatMap((holder) => [
      tableAt(holder, "catalogs", which || "default"),
      ...(which && which !== "default" ? [] : [tableAt(holder, "catalog")]),
    ]);
    const range = catalogs.map((catalog) => stringOf(catalog[name])).find((each) => each !== undefined);
    if (range === undefined) throw new Error(`no catalog has ${name}`);
    return `${name}@${range}`;
  };
}

/** The specs that take the place of what any manifest asks for. */
export function overridesOf(root: string): string[] {
  const { pnpm, resolutions, overrides } = readManifest(root);
  return [pnpmWorkspace(root).overrides, objectOf(pnpm).overrides, resolutions, overrides]
    .flatMap((table) => Object.entries(objectOf(table)))
    .flatMap(([selector, range]) => {
      const name = /((?:@[\w.~-]+\/)?[\w.~-]+)(?:@[^/]*)?$/.exec(
        selector.split(/>(?=[@a-z])/).at(-1) ?? "",
      )?.[1];
      return name && typeof range === "string" && !/^(\$|-$)/.test(range) ? [`${name}@${range}`] : [];
    });
}

/** What the manifests of a workspace ask for, and those of the local packages that they name. */
export function declaredIn({ folder, root }: Project, manager: string): Declared[] {
  const members = new Set([root, folder, ...workspacesOf(root, manager)]);
  const fromCatalog = catalogReader(root);
  // These take a member only where `workspace:` says so, and else go to the registry.
  const linksByName =
    manager !== "pnpm" || /^(true|deep)$/.test(String(pnpmWorkspace(root).linkWorkspacePackages));
  const linked = linksByName ? [...members].map((member) => readManifest(member).name) : [];
  const declared: Declared[] = [];
  const folders = new Set(members);
  for (const each of folders) {
    const manifest = readManifest(each);
    const { peerDependencies, optionalDependencies, devDependencies } = manifest;
    const written = dependenciesOf({ ...manifest, devDependencies: members.has(each) && devDependencies });
    const peers = dependenciesOf({ dependencies: manager === "yarn" ? {} : peerDependencies }).filter(
      (peer) =>
        !written.some((spec) => nameIn(spec) === nameIn(peer)) &&
        !tableAt(manifest, "peerDependenciesMeta", nameIn(peer)).optional,
    );
    for (const spec of [...written, ...peers].map(fromCatalog)) {
      const [local, alias] = [localPath(spec), nameIn(spec)];
      const isOptional =
        !members.has(each) || peers.includes(spec) || alias in objectOf(optionalDependencies);
      if (local !== undefined && existsSync(resolve(each, local, "package.json")))
        folders.add(resolve(each, local));
      else if (!linked.includes(alias)) declared.push({ spec, alias, folder: each, isOptional });
    }
    if (manager === "deno") declared.push(...importMapOf(each));
  }
  return declared;
}

function importMapOf(folder: string): Declared[] {
  const manifest = denoManifest(folder);
  const { imports, scopes } =
    typeof manifest.importMap === "string" ? readJson(resolve(folder, manifest.importMap)) : manifest;
  return [imports, ...Object.values(objectOf(scopes))]
    .flatMap((table) => stringsOf(Object.values(objectOf(table))))
    .flatMap(denoSpec)
    .map((spec) => ({ spec, alias: nameIn(spec), folder, isOptional: false }));
}
