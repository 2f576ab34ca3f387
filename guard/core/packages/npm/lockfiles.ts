// The lockfiles of pnpm, yarn, bun and deno.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { listOf, objectOf, stringOf } from "../../json.ts";
import { readJson, readText, readYaml, readYamlDocuments, tableAt } from "../files.ts";
import { suitsThisMachine, wantedBy } from "./specs.ts";

export interface Locked {
  readonly spec: string;
  /** Where it is fetched, if the lockfile says. */
  readonly tarball?: string | undefined;
  /** It is for another platform. */
  readonly isForeign?: boolean;
}

function pnpmEntries(file: string): Locked[] {
  // Keys are `/name/1.0.0_peer` up to version 5, `/name@1.0.0(peer)` in 6 and `name@1.0.0` from 9.
  return readYamlDocuments(file)
    .flatMap(({ packages }) => Object.entries(objectOf(packages)))
    .map(([key, entry]) => ({
      spec: key
        .replace(/\(.*$/, "")
        .replace(/^\/((?:@[^/]+\/)?[^/@]+)\/(\d[^_]*).*$/, "$1@$2")
        .replace(/^\//, ""),
      tarball: stringOf(tableAt(entry, "resolution").tarball),
      isForeign: !suitsThisMachine(objectOf(entry)),
    }));
}

function yarnEntries(file: string): Locked[] {
  const text = readText(file);
  if (/^__metadata:/m.test(text)) {
    return Object.values(readYaml(file)).flatMap((entry) => {
      const [spec, parameters] = stringOf(objectOf(entry).resolution)?.split("::") ?? [];
      const conditions = new URLSearchParams(
        stringOf(objectOf(entry).conditions)
          ?.replace(/[\s()]/g, "")
          .replaceAll("|", "&"),
      );
      const isForeign = !suitsThisMachine({ os: conditions.getAll("os"), cpu: conditions.getAll("cpu") });
      const tarball = new URLSearchParams(parameters).get("__archiveUrl") ?? undefined;
      return spec ? [{ spec, tarball, isForeign }] : [];
    });
  }
  // Version 1 is not YAML: an unindented line of specs, and then the entry's fields.
  return text.split(/^(?=[^\s#])/m).flatMap((entry) => {
    const [version, tarball] = [/^\s+version:? "?([^"\s]+)/m, /^\s+resolved:? "?([^"\s]+)/m].map(
      (field) => field.exec(entry)?.[1],
    );
    const spec = /^"?([^",\r\n]+?)"?(?:,|:\s*$)/m.exec(entry)?.[1];
    if (version === undefined || spec === undefined) return [];
    const [wanted] = wantedBy(spec);
    return [{ spec: wanted && "name" in wanted ? `${wanted.name}@${version}` : spec, tarball }];
  });
}

function bunEntries(file: string): Locked[] {
  if (!existsSync(file) && existsSync(`${file}b`)) throw new Error("bun.lockb cannot be read");
  return Object.values(tableAt(readJson(file), "packages"))
    .map(listOf)
    .map(([spec, tarball, fields]) => ({
      spec: String(spec),
      tarball: stringOf(tarball),
      isForeign: !suitsThisMachine(objectOf(fields)),
    }));
}

function denoEntries(file: string): Locked[] {
  const lock = readJson(file);
  const holder = lock.packages ?? lock;
  return [
    // Keys are `name@1.0.0_peer@2.0.0`.
    ...Object.entries(tableAt(holder, "npm")).map(([key, entry]) => ({
      spec: key.replace(/(?<=.@[^_]*)_.*/, ""),
      tarball: stringOf(objectOf(entry).tarball),
      isForeign: !suitsThisMachine(objectOf(entry)),
    })),
    ...Object.keys(tableAt(holder, "jsr")).map((key) => ({ spec: `jsr:${key}` })),
    ...Object.keys(tableAt(lock, "remote")).map((spec) => ({ spec })),
  ];
}

const lockfiles = new Map([
  ["pnpm", { name: "pnpm-lock.yaml", read: pnpmEntries }],
  ["yarn", { name: "yarn.lock", read: yarnEntries }],
  ["bun", { name: "bun.lock", read: bunEntries }],
  ["deno", { name: "deno.lock", read: denoEntries }],
]);

export const otherLockfileNames = [...lockfiles.values()].map(({ name }) => name);

export function lockedIn(root: string, manager: string): Locked[] {
  const lockfile = lockfiles.get(manager);
  return lockfile?.read(join(root, lockfile.name)) ?? [];
}
