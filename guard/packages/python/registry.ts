import { compare, explain, satisfies, valid } from "@renovatebot/pep440";
import { z } from "zod";
import type { PackageCaches } from "../caches.ts";
import { fetchJson } from "../http.ts";
import type { Lookup, Package, Registry, Wanted } from "../model.ts";
import { pinnedVersion } from "./names.ts";

const filesSchema = z.array(
  z.object({ upload_time_iso_8601: z.string().nullish(), yanked: z.unknown().optional() }),
);
const projectSchema = z.object({
  info: z.object({ version: z.string().optional() }).optional(),
  urls: filesSchema.optional(),
  releases: z.record(z.string(), filesSchema).optional(),
});

export type Project = z.infer<typeof projectSchema>;

/** Oldest first. */
function installableVersions({ releases = {} }: Project): string[] {
  return Object.entries(releases)
    .filter(([version, files]) => valid(version) !== null && files.some(({ yanked }) => !yanked))
    .map(([version]) => version)
    .sort(compare);
}

export class PyPi implements Registry {
  readonly #lookup: Lookup;
  readonly #caches: PackageCaches;

  constructor(lookup: Lookup, caches: PackageCaches) {
    this.#lookup = lookup;
    this.#caches = caches;
  }

  async resolve({ name, range, prerelease = false }: Wanted): Promise<string> {
    const pinned = pinnedVersion(range);
    // `==1.0` installs 1.0.0, which is how OSV lists it.
    if (pinned !== undefined)
      return (await this.#project(name, pinned).catch(() => undefined))?.info?.version ?? pinned;
    const project = await this.#project(name);
    const latest = project.info?.version;
    const known = project.releases ? installableVersions(project) : latest ? [latest] : [];
    const fitting = known.filter(
      (version) => range === "" || satisfies(version, range, { prereleases: true }),
    );
    const takesAny = prerelease || /\d\.?(a|b|rc|dev)/i.test(range);
    const chosen =
      fitting.findLast((version) => takesAny || !explain(version)?.is_prerelease) ?? fitting.at(-1);
    if (chosen === undefined) throw new Error("PyPI has no version that fits");
    return chosen;
  }

  /** That of the newest file, since a file can be added to an old release. */
  publishedAt({ name, version }: Package): Promise<number> {
    return this.#caches.publications.remember(
      `${this.#lookup.configuration.pypiUrl} ${name} ${version}`,
      async () => {
        const { urls = [] } = await this.#project(name, version);
        const newest = Math.max(...urls.map((file) => Date.parse(file.upload_time_iso_8601 ?? "")));
        if (!Number.isFinite(newest)) throw new Error("PyPI gives no date for it");
        return newest;
      },
    );
  }

  async versionBefore({ name, version }: Package): Promise<string | undefined> {
    return installableVersions(await this.#project(name)).findLast((other) => compare(other, version) < 0);
  }

  #project(...path: string[]): Promise<Project> {
    const { configuration, signal } = this.#lookup;
    const url = `${configuration.pypiUrl}/pypi/${path.map(encodeURIComponent).join("/")}/json`;
    return this.#caches.projects.remember(url, () =>
      fetchJson({ server: "PyPI", url, schema: projectSchema, signal }),
    );
  }
}
