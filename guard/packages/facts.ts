// The facts about what a shell command would install. It looks things up; stdlib/guard/supply_chain.dl judges them.
import pMap from "p-map";
import type { MetadataFact } from "../../runtime/index.ts";
import { describeError } from "../problems.ts";
import type { PlacedCommand } from "../shell.ts";
import type { PackageCaches } from "./caches.ts";
import { concurrency } from "./http.ts";
import { mayInstall } from "./install.ts";
import {
  type Ecosystem,
  type Finding,
  type Lookup,
  labelOf,
  type Package,
  type Registry,
  type Skipped,
} from "./model.ts";
import { nodeFindings } from "./npm/commands.ts";
import { NpmRegistry } from "./npm/registry.ts";
import { Osv } from "./osv.ts";
import { pythonFindings } from "./python/commands.ts";
import { PyPi } from "./python/registry.ts";

const day = 86_400_000;

/** The facts about one call, as they come in. */
class Survey {
  readonly facts: MetadataFact[] = [];
  readonly skipped: Skipped[] = [];
  readonly #lookup: Lookup;
  readonly #osv: Osv;
  readonly #registries: Readonly<Record<Ecosystem, Registry>>;

  constructor(lookup: Lookup, caches: PackageCaches, npm: NpmRegistry) {
    this.#lookup = lookup;
    this.#osv = new Osv(lookup, caches);
    this.#registries = { npm, PyPI: new PyPi(lookup, caches) };
  }

  async take(findings: readonly Finding[]): Promise<void> {
    const resolved = await pMap(findings, (finding) => this.#resolve(finding), { concurrency });
    // Of two equal packages, the one whose age matters is kept.
    const ordered = resolved.flat().sort((a, b) => Number(b.ageless ?? false) - Number(a.ageless ?? false));
    const packages = [
      ...new Map(ordered.map((release) => [release.ecosystem + labelOf(release), release])).values(),
    ];
    const dated = packages.filter(({ ageless }) => !ageless && this.#lookup.configuration.cooldownDays > 0);
    await Promise.all([
      this.#addVerdicts(packages).catch((error) => this.#skip(packages.map(labelOf), error)),
      pMap(
        dated,
        (release) => this.#addAge(release).catch((error) => this.#skip([labelOf(release)], error)),
        {
          concurrency,
        },
      ),
    ]);
  }

  #skip(subjects: readonly string[], error: unknown): void {
    for (const subject of subjects) this.skipped.push({ subject, cause: describeError(error) });
  }

  async #resolve(finding: Finding): Promise<Package[]> {
    if ("version" in finding) return [finding];
    if ("cause" in finding) this.skipped.push(finding);
    else {
      const { ecosystem, name } = finding;
      try {
        return [{ ecosystem, name, version: await this.#registries[ecosystem].resolve(finding) }];
      } catch (error) {
        this.#skip([name], error);
      }
    }
    return [];
  }

  async #addVerdicts(packages: readonly Package[]): Promise<void> {
    const affecting = await this.#osv.affecting(packages);
    const advisories = await this.#osv.advisories(affecting.flat());
    for (const [place, release] of packages.entries()) {
      for (const { id } of affecting[place] ?? []) {
        const advisory = advisories.get(id);
        if (advisory instanceof Error) this.#skip([labelOf(release)], advisory);
        const { withdrawn, aliases } =
          advisory instanceof Error || !advisory ? { withdrawn: "", aliases: [] } : advisory;
        for (const name of withdrawn ? [] : [id, ...(aliases ?? [])]) {
          this.facts.push(["pkg_verdict", labelOf(release), name]);
        }
      }
    }
  }

  async #addAge(release: Package): Promise<void> {
    const registry = this.#registries[release.ecosystem];
    const days = Math.max(0, Math.floor((Date.now() - (await registry.publishedAt(release))) / day));
    this.facts.push(["pkg_age", labelOf(release), String(days)]);
    if (days >= this.#lookup.configuration.cooldownDays) return;
    // A fix nearly always mends the version before it, and that query is far smaller than one for the package.
    const earlier = await registry.versionBefore(release).catch(() => undefined);
    let fixed = earlier === undefined ? [] : await this.#osv.fixedBy(release, earlier);
    if (fixed.length === 0) fixed = await this.#osv.fixedBy(release);
    for (const advisory of fixed) this.facts.push(["security_update", labelOf(release), advisory]);
  }
}

/** One row for each cause, so that an outage is one reason and not one for each package. */
function skippedFacts(skipped: readonly Skipped[]): MetadataFact[] {
  return [...new Set(skipped.map(({ cause }) => cause))].map((cause) => {
    const subjects = [
      ...new Set(skipped.filter((each) => each.cause === cause).map(({ subject }) => subject)),
    ].sort();
    const more = subjects.length > 3 ? ` and ${subjects.length - 3} more` : "";
    return ["pkg_skipped", subjects.slice(0, 3).join(", ") + more, cause];
  });
}

export async function packageFacts(
  commands: readonly PlacedCommand[],
  cwd: string,
  lookup: Lookup,
  caches: PackageCaches,
): Promise<MetadataFact[]> {
  const npm = new NpmRegistry(lookup, caches, cwd);
  const findings: Finding[] = [];
  for (const [place, placed] of commands.entries()) {
    if (!mayInstall(placed)) continue;
    const label = `\`${[placed.command.name, ...placed.command.args].join(" ").slice(0, 120)}\``;
    const install = { ...placed, label, earlier: commands.slice(0, place) };
    try {
      lookup.signal.throwIfAborted();
      for (const finding of [
        ...pythonFindings(install, lookup),
        ...(await nodeFindings(install, lookup, npm)),
      ]) {
        findings.push(finding);
      }
    } catch (error) {
      findings.push({ subject: label, cause: describeError(error) });
    }
  }
  const survey = new Survey(lookup, caches, npm);
  await survey.take(findings);
  return [...survey.facts.sort(), ...skippedFacts(survey.skipped)];
}
