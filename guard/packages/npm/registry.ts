import { basename } from "node:path";
import semver from "semver";
import { z } from "zod";
import { type JsonObject, objectOf, parseJson, stringOf } from "../../json.ts";
import type { PackageCaches } from "../caches.ts";
import { fetchJson, StatusError } from "../http.ts";
import type { Lookup, Package, Registry, Wanted } from "../model.ts";
import { runNpm } from "./program.ts";

/** Only what the registry itself writes. Nothing that a package says about itself is kept. */
const packumentSchema = z.object({
  "dist-tags": z.record(z.string(), z.string()).default({}),
  time: z.record(z.string(), z.unknown()).default({}),
  versions: z
    .record(z.string(), z.object({ dist: z.object({ tarball: z.string().optional() }).optional() }))
    .default({}),
});

export type Packument = z.infer<typeof packumentSchema>;

const publicHosts = ["registry.npmjs.org", "registry.yarnpkg.com"];

export class NpmRegistry implements Registry {
  readonly #lookup: Lookup;
  readonly #caches: PackageCaches;
  readonly #cwd: string;
  #settings: Promise<JsonObject> | undefined;

  /** `cwd` is where npm reads its configuration. */
  constructor(lookup: Lookup, caches: PackageCaches, cwd: string) {
    this.#lookup = lookup;
    this.#caches = caches;
    this.#cwd = cwd;
  }

  async urlFor(name: string): Promise<string> {
    const { npmRegistry } = this.#lookup.configuration;
    if (npmRegistry !== undefined && !name.startsWith("@")) return npmRegistry;
    this.#settings ??= runNpm(["config", "list", "--json", "--no-workspaces"], this.#cwd, this.#lookup).then(
      (output) => objectOf(parseJson(output)),
    );
    const settings = await (npmRegistry ? this.#settings.catch((): JsonObject => ({})) : this.#settings);
    const url =
      stringOf(settings[`${name.split("/")[0]}:registry`]) ?? npmRegistry ?? stringOf(settings.registry);
    if (url === undefined) throw new Error("npm names no registry");
    return url.replace(/\/+$/, "");
  }

  async resolve({ name, range }: Wanted): Promise<string> {
    const { "dist-tags": tags, versions } = await this.#packument(name);
    const tag = range || "latest";
    if (Object.hasOwn(tags, tag)) return tags[tag] as string;
    if (tags.latest && semver.satisfies(tags.latest, range)) return tags.latest;
    const chosen = semver.maxSatisfying(Object.keys(versions), range);
    if (chosen === null) throw new Error("the npm registry has no version that fits");
    return chosen;
  }

  async publishedAt({ name, version, tarball }: Package): Promise<number> {
    const registry = await this.urlFor(name);
    return this.#caches.publications.remember(`${registry} ${name} ${version} ${tarball}`, async () => {
      const { time, versions } = await this.#packument(name);
      const published = Date.parse(stringOf(time[version]) ?? "");
      if (Number.isNaN(published)) throw new Error("the npm registry gives no date for it");
      const [locked, listed] = [tarball, versions[version]?.dist?.tarball].map((url) => URL.parse(url ?? ""));
      if (!locked || !listed) return published;
      const isKnownHost = [listed.host, new URL(registry).host, ...publicHosts].includes(locked.host);
      if (isKnownHost && basename(locked.pathname) === basename(listed.pathname)) return published;
      throw new Error("the lockfile takes it from somewhere other than its place in the registry");
    });
  }

  async versionBefore({ name, version }: Package): Promise<string | undefined> {
    return (
      semver.maxSatisfying(Object.keys((await this.#packument(name)).versions), `<${version}`) ?? undefined
    );
  }

  async #packument(name: string): Promise<Packument> {
    const url = `${await this.urlFor(name)}/${name.replace("/", "%2f")}`;
    const request = { server: "the npm registry", url, schema: packumentSchema, signal: this.#lookup.signal };
    return this.#caches.packuments.remember(url, () =>
      fetchJson(request).catch((error: unknown) => {
        // A public registry hides a private package behind 404.
        const mayNeedLogin = [401, 403, ...(name.startsWith("@") ? [404] : [])];
        if (error instanceof StatusError && mayNeedLogin.includes(error.status)) return this.#askNpm(name);
        throw error;
      }),
    );
  }

  /** npm holds the credentials for a private registry. */
  async #askNpm(name: string): Promise<Packument> {
    const args = ["view", name, "time", "dist-tags", "versions", "--json", "--no-workspaces"];
    const [view] = [parseJson(await runNpm(args, this.#cwd, this.#lookup))].flat().map(objectOf);
    const versions = Object.fromEntries([view?.versions ?? []].flat().map((version) => [version, {}]));
    return packumentSchema.parse({ ...view, versions });
  }
}
