import { compare, explain, valid, validRange } from "@renovatebot/pep440";
import { type Project, projectSchema } from "../answers.ts";
import type { PackageCaches } from "../caches.ts";
import { fetchJson } from "../http.ts";
import type { Lookup, Package, Registry, Wanted } from "../model.ts";
import { fits, pinnedVersion } from "./names.ts";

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

  async resolve({ name, range, prerelease = false, python }: Wanted): Promise<string> {
    const pinned = pinnedVersion(range);
    // `==1.0` installs 1.0.0, which is how OSV lists it.
    if (pinned !== undefined)
      return (await this.#project(name, pinned).catch(() => undefined))?.info?.version ?? pinned;
    const project = await this.#project(name);
    const latest = project.info?.version;
    const known = project.releases ? installableVersions(project) : latest ? [latest] : [];
    const demandsOf = (version: string): string[] =>
      (project.releases?.[version] ?? [{}]).map((file) => file.requires_python?.replace(/\s/g, "") ?? "");
    const inRange = known.filter((version) => fits(version, range));
    const interpreter = inRange.flatMap(demandsOf).some(Boolean) ? await python?.() : undefined;
    const supported = inRange.filter(
      (version) =>
        interpreter === undefined ||
        demandsOf(version).some((demand) => !validRange(demand) || fits(interpreter, demand)),
    );
    // If none supports it, the manager may fetch another Python.
    const fitting = supported.length > 0 ? supported : inRange;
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
    const { configuration } = this.#lookup;
    const url = `${configuration.pypiUrl}/pypi/${path.map(encodeURIComponent).join("/")}/json`;
    return this.#caches.projects.remember(url, () =>
      fetchJson({ server: "PyPI", url, schema: projectSchema }, this.#lookup),
    );
  }
}
