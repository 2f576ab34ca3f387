// What pnpm, yarn and bun install when no package is named.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import semver from "semver";
import { parseAllDocuments, parse as parseYaml } from "yaml";
import { listOf, objectOf } from "../../json.ts";
import { folderWith } from "../../paths.ts";
import { parseSettings } from "../../settings/parse.ts";
import type { Finding, Package } from "../model.ts";
import { projectAround, workspacesOf } from "./closure.ts";
import { dependenciesOf, readManifest, wantedBy } from "./specs.ts";

function pnpmSpecs(text: string): string[] {
  return parseAllDocuments(text).flatMap((document) => {
    if (document.errors.length > 0) throw new Error("pnpm-lock.yaml is not valid YAML");
    // Keys are `/name/1.0.0_peer` up to version 5, `/name@1.0.0(peer)` in 6 and `name@1.0.0` from 9.
    return Object.keys(objectOf(objectOf(document.toJS()).packages)).map((key) =>
      key
        .replace(/\(.*$/, "")
        .replace(/^\/((?:@[^/]+\/)?[^/@]+)\/(\d[^_]*).*$/, "$1@$2")
        .replace(/^\//, ""),
    );
  });
}

function yarnSpecs(text: string): string[] {
  if (/^__metadata:/m.test(text)) {
    return Object.values(objectOf(parseYaml(text))).flatMap((entry) => {
      const { resolution } = objectOf(entry);
      return typeof resolution === "string" ? [resolution.replace(/::.*$/, "")] : [];
    });
  }
  // Version 1 is not YAML: an unindented line of specs, and then the entry's fields.
  return text.split(/^(?=[^\s#])/m).flatMap((entry) => {
    const version = /^\s+version:? "?([^"\s]+)/m.exec(entry)?.[1];
    const spec = /^"?([^",\r\n]+?)"?(?:,|:\s*$)/m.exec(entry)?.[1];
    if (version === undefined || spec === undefined) return [];
    const [wanted] = wantedBy(spec);
    return [wanted && "name" in wanted ? `${wanted.name}@${version}` : spec];
  });
}

function bunSpecs(text: string): string[] {
  return Object.values(objectOf(parseSettings(text, "bun.lock").packages)).map((entry) =>
    String(listOf(entry)[0]),
  );
}

const lockfiles = new Map([
  ["pnpm", { name: "pnpm-lock.yaml", specsIn: pnpmSpecs }],
  ["yarn", { name: "yarn.lock", specsIn: yarnSpecs }],
  ["bun", { name: "bun.lock", specsIn: bunSpecs }],
]);

export const otherLockfileNames = [...lockfiles.values()].map(({ name }) => name);

function isOnDisk({ name, version }: Package, root: string): boolean {
  const stored = join(root, "node_modules", ".pnpm", `${name.replace("/", "+")}@${version}`);
  return existsSync(stored) || readManifest(join(root, "node_modules", name)).version === version;
}

/** What the project's manifests ask of the registry. */
export function declaredAround(cwd: string): Finding[] {
  const project = projectAround(cwd);
  const manifests = project ? [project.root, ...workspacesOf(project.root)].map(readManifest) : [];
  const members = manifests.map(({ name }) => name);
  return manifests
    .flatMap(dependenciesOf)
    .flatMap(wantedBy)
    .filter((finding) => !("name" in finding && members.includes(finding.name)));
}

/** The lockfile's packages, and what the manifests have asked for since it was written. */
export function lockedAround(manager: string, cwd: string): Finding[] {
  const lockfile = lockfiles.get(manager);
  const root = lockfile && folderWith(lockfile.name, cwd);
  if (!root && manager === "bun" && folderWith("bun.lockb", cwd)) throw new Error("bun.lockb cannot be read");
  if (!lockfile || !root) return declaredAround(cwd);
  const text = readFileSync(join(root, lockfile.name), "utf8").replace(/^\uFEFF/, "");
  if (text.includes("\0")) throw new Error(`${lockfile.name} looks like UTF-16`);
  const locked = lockfile.specsIn(text).flatMap(wantedBy);
  const pinned = locked.filter((finding) => "version" in finding);
  const isLocked = (finding: Finding): boolean =>
    "range" in finding &&
    pinned.some(
      ({ name, version }) =>
        name === finding.name &&
        (!semver.validRange(finding.range) || semver.satisfies(version, finding.range)),
    );
  return [...locked, ...declaredAround(cwd).filter((finding) => !isLocked(finding))].map((finding) =>
    "version" in finding && isOnDisk(finding, root) ? { ...finding, ageless: true } : finding,
  );
}
