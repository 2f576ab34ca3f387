import pMap from "p-map";
import type { z } from "zod";
import { type Advisory, type AdvisoryStub, advisorySchema, batchSchema, querySchema } from "./answers.ts";
import type { PackageCaches } from "./caches.ts";
import { concurrency, fetchJson } from "./http.ts";
import type { Lookup, Package } from "./model.ts";
import { isSameVersion, normalName } from "./python/names.ts";

const mostQueries = 1_000;

function namesAsFix({ withdrawn, affected }: Advisory, { ecosystem, name, version }: Package): boolean {
  const isPython = ecosystem === "PyPI";
  const ranges = (withdrawn ? [] : (affected ?? []))
    .filter((entry) => entry.package?.ecosystem === ecosystem)
    .filter((entry) => (isPython ? normalName(entry.package?.name ?? "") : entry.package?.name) === name)
    .flatMap((entry) => entry.ranges ?? []);
  return ranges
    .flatMap(({ type, events }) => (type === "GIT" ? [] : events))
    .some(
      ({ fixed }) => fixed !== undefined && (isPython ? isSameVersion(fixed, version) : fixed === version),
    );
}

export class Osv {
  readonly #url: string;
  readonly #lookup: Lookup;
  readonly #caches: PackageCaches;

  constructor(lookup: Lookup, caches: PackageCaches) {
    this.#url = lookup.configuration.osvUrl;
    this.#lookup = lookup;
    this.#caches = caches;
  }

  /** For each package, in order, the advisories that affect it. */
  async affecting(packages: readonly Package[]): Promise<(readonly AdvisoryStub[])[]> {
    const rows = packages.map((release) => {
      const cached = this.#caches.affecting.get(this.#keyOf(release));
      return { release, cached, stubs: [] as AdvisoryStub[], token: undefined as string | undefined };
    });
    const waiting = rows.filter(({ cached }) => !cached);
    while (waiting.length > 0) {
      const batch = waiting.splice(0, mostQueries);
      const queries = batch.map(({ release: { name, ecosystem, version }, token }) => {
        return { package: { name, ecosystem }, version, page_token: token };
      });
      const { results } = await this.#fetch("querybatch", batchSchema, { queries });
      if (results.length !== batch.length) throw new Error("OSV gave a malformed answer");
      for (const [place, row] of batch.entries()) {
        row.stubs.push(...(results[place]?.vulns ?? []));
        row.token = results[place]?.next_page_token ?? undefined;
        if (row.token) waiting.push(row);
        else this.#caches.affecting.set(this.#keyOf(row.release), row.stubs);
      }
    }
    return rows.map(({ cached, stubs }) => cached ?? stubs);
  }

  /** A batch gives no aliases, and malware is often known by one. Each advisory is fetched once. */
  async advisories(stubs: readonly AdvisoryStub[]): Promise<Map<string, Advisory | Error>> {
    const distinct = new Map(stubs.map((stub) => [stub.id, stub]));
    const fetchOne = async ({ id, modified }: AdvisoryStub): Promise<[string, Advisory | Error]> => {
      const advisory = this.#caches.advisories.remember(`${this.#url} ${id} ${modified}`, () =>
        this.#fetch(`vulns/${encodeURIComponent(id)}`, advisorySchema),
      );
      return [id, await advisory.catch((error: Error) => error)];
    };
    return new Map(await pMap(distinct.values(), fetchOne, { concurrency }));
  }

  /** The advisories that name exactly this version as the fix, among those that affect `earlier`, or any version. */
  fixedBy(release: Package, earlier?: string): Promise<readonly string[]> {
    return this.#caches.fixes.remember(`${this.#keyOf(release)} ${earlier}`, async () => {
      const query = { package: { name: release.name, ecosystem: release.ecosystem }, version: earlier };
      const fixed: string[] = [];
      let token: string | undefined;
      do {
        const page = await this.#fetch("query", querySchema, { ...query, page_token: token });
        fixed.push(
          ...(page.vulns ?? []).filter((advisory) => namesAsFix(advisory, release)).map(({ id }) => id),
        );
        token = page.next_page_token ?? undefined;
      } while (token);
      return fixed;
    });
  }

  #keyOf({ ecosystem, name, version }: Package): string {
    return `${this.#url} ${ecosystem} ${name} ${version}`;
  }

  #fetch<Value>(path: string, schema: z.ZodType<Value>, body?: unknown): Promise<Value> {
    return fetchJson({ server: "OSV", url: `${this.#url}/v1/${path}`, schema, body }, this.#lookup);
  }
}
