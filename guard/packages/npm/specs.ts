import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import semver from "semver";
import { type JsonObject, objectOf } from "../../json.ts";
import { parseSettings } from "../../settings/parse.ts";
import { expands } from "../../shell.ts";
import type { Finding } from "../model.ts";

/** The path in a spec that names a folder or tarball on this machine. */
export function localPath(spec: string): string | undefined {
  const bare = spec.replace(/^(@[^/@]+\/)?[^/@]+@(?=file:|link:|\.)/, "");
  const isLocal =
    /^(file:|link:|portal:|[.~]\/|\.\.?(\/|$)|\/)/.test(bare) || /^[^:]*\.(tgz|tar|tar\.gz)$/.test(bare);
  return isLocal ? bare.replace(/^(file|link|portal):(\/\/)?/, "") : undefined;
}

/** What a spec such as `@types/node@^20` or `old@npm:new@1` asks of the registry. */
export function wantedBy(spec: string): Finding[] {
  if (expands(spec)) return [{ subject: spec, cause: "its name cannot be told without running the command" }];
  if (localPath(spec) !== undefined || /@(workspace|catalog|patch):/.test(spec)) return [];
  const [, name, range = ""] = /^(?:npm:)?((?:@[\w.~-]+\/)?\w[\w.~-]*)(?:@(.*))?$/s.exec(spec) ?? [];
  if (name !== undefined && range.startsWith("npm:")) {
    return wantedBy(semver.validRange(range.slice(4)) ? `${name}@${range.slice(4)}` : range);
  }
  if (name === undefined || /[:/]/.test(range))
    return [{ subject: spec, cause: "it does not come from the registry" }];
  const version = semver.valid(range.replace(/^=/, ""));
  return [version ? { ecosystem: "npm", name, version } : { ecosystem: "npm", name, range }];
}

/** The package behind `npm create NAME`. */
export function initializerOf(spec: string): string {
  if (localPath(spec) !== undefined) return spec;
  if (!spec.startsWith("@")) return `create-${spec}`;
  return spec.replace(/^(@[^/@]+)(\/)?/, (_, scope, slash) => `${scope}/create${slash ? "-" : ""}`);
}

/** bun takes comments and final commas. Throws if it is broken, which is not the same as asking for nothing. */
export function readManifest(folder: string): JsonObject {
  const file = join(folder, "package.json");
  return existsSync(file) ? parseSettings(readFileSync(file, "utf8"), file) : {};
}

/** Each as `name@range`. */
export function dependenciesOf({
  dependencies,
  devDependencies,
  optionalDependencies,
}: JsonObject): string[] {
  return [dependencies, devDependencies, optionalDependencies].flatMap((group) =>
    Object.entries(objectOf(group)).map(([name, range]) => `${name}@${String(range)}`),
  );
}
