import { basename } from "node:path";
import semver from "semver";
import { stringOf } from "../../json.ts";
import { type Packument, packumentSchema } from "../answers.ts";
import type { PackageCaches } from "../caches.ts";
import { fetchJson } from "../http.ts";
import type { Lookup, Package, Registry, Wanted } from "../model.ts";

export class NpmRegistry implements Registry {
  readonly #lookup: Lookup;
  readonly #caches: PackageCaches;

  constructor(lookup: Lookup, caches: PackageCaches) {
    this.#lookup = lookup;
    this.#caches = caches;
  }

  async resolve(wanted: Wanted): Promise<string> {
    const { range } = wanted;
    const { "dist-tags": tags, versions } = await this.#packument(wanted);
    const tag = range || "latest";
    if (Object.hasOwn(tags, tag)) return tags[tag] as string;
    if (tags.latest && semver.satisfies(tags.latest, range)) return tags.latest;
    const chosen = semver.maxSatisfying(Object.keys(versions), range);
    if (chosen === null) throw new Error("the npm registry has no version that fits");
    return chosen;
  }

  publishedAt(release: Package): Promise<number> {
    const { registry, name, version, tarball } = release;
    return this.#caches.publications.remember(`${registry?.url} ${name} ${version} ${tarball}`, async () => {
      const { time, versions } = await this.#packument(release);
      const published = Date.parse(stringOf(time[version]) ?? "");
      if (Number.isNaN(published)) throw new Error("the npm registry gives no date for it");
      const [locked, listed] = [tarball, versions[version]?.dist?.tarball].map((url) => URL.parse(url ?? ""));
      if (!locked || !listed || basename(locked.pathname) === basename(listed.pathname)) return published;
      throw new Error("the lockfile takes it from somewhere other than its place in the registry");
    });
  }

  async versionBefore(release: Package): Promise<string | undefined> {
    const { versions } = await this.#packument(release);
    return semver.maxSatisfying(Object.keys(versions), `<${release.version}`) ?? undefined;
  }

  async #packument({ name, registry }: Package | Wanted): Promise<Packument> {
    if (registry === undefined) throw new Error("its registry is not known");
    const url = `${registry.url}/${name.replace("/", "%2f")}`;
    const request = { ...registry, url, server: "the npm registry", schema: packumentSchema };
    return this.#caches.packuments.remember(url, () => fetchJson(request, this.#lookup));
  }
}
