import { join } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import semver from "semver";
import { type JsonObject, objectOf } from "../../json.ts";
import { expands } from "../../shell.ts";
import { readJson, stringsOf } from "../files.ts";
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
  const patched = /@patch:([^#]+)/.exec(spec)?.[1];
  if (patched !== undefined) return wantedBy(percentDecoded(patched));
  if (localPath(spec) !== undefined || /@workspace:/.test(spec)) return [];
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
export function initializerOf(written: string): string {
  const spec = written.replace(/^npm:/, "");
  if (localPath(spec) !== undefined || spec.includes(":")) return spec;
  if (!spec.startsWith("@")) return `create-${spec}`;
  return spec.replace(/^(@[^/@]+)(\/)?/, (_, scope, slash) => `${scope}/create${slash ? "-" : ""}`);
}

/** The name that a spec starts with, which for an alias is not the package's own. */
export function nameIn(spec: string): string {
  return spec.replace(/^npm:/, "").replace(/(?<=.)@.*/s, "");
}

/** The spec behind one of deno's imports, such as `npm:react@19/jsx-runtime`. A local or built-in module has none. */
export function denoSpec(specifier: string): string[] {
  const [, scheme, spec] = /^(npm|jsr):\/?((?:@[^/]+\/)?[^/]+)/.exec(specifier) ?? [];
  if (spec !== undefined) return [scheme === "npm" ? spec : `jsr:${spec}`];
  return /^https?:/.test(specifier) ? [specifier] : [];
}

export function readManifest(folder: string): JsonObject {
  return readJson(join(folder, "package.json"));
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

/** By the `os` and `cpu` of a manifest or of a lockfile's entry. */
export function suitsThisMachine({ os, cpu }: JsonObject): boolean {
  const allows = (list: readonly string[], value: string): boolean =>
    !list.includes(`!${value}`) && (list.includes(value) || list.every((entry) => entry.startsWith("!")));
  return allows(stringsOf(os), process.platform) && allows(stringsOf(cpu), process.arch);
}
