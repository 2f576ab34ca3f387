// The facts about what a shell command would install. It looks things up; stdlib/guard/supply_chain.dl judges them.
import pMap from "p-map";
import type { MetadataFact } from "../../../runtime/index.ts";
import { describeError } from "../problems.ts";
import type { PlacedCommand } from "../shell.ts";
import type { PackageCaches } from "./caches.ts";
import { concurrency, withoutLogins } from "./http.ts";
import type { Install } from "./install.ts";
import { managerOf } from "./managers.ts";
import {
  type Ecosystem,
  type Finding,
  type Lookup,
  labelOf,
  type Package,
  type Registry,
  type Skipped,
  type Wanted,
} from "./model.ts";
import { nodeFindings } from "./npm/commands.ts";
import { NpmRegistry } from "./npm/registry.ts";
import { Osv } from "./osv.ts";
import { requireNoInstall } from "./others.ts";
import { pythonFindings } from "./python/commands.ts";
import { PyPi } from "./python/registry.ts";

const day = 86_400_000;

function leniency({ isIncidental, ageless }: Package): number {
  return isIncidental ? 2 : ageless ? 1 : 0;
}

const readers = { node: nodeFindings, python: pythonFindings, other: requireNoInstall };

/** The facts about one call, as they come in. */
class Survey {
  readonly facts: MetadataFact[] = [];
  readonly skipped: Skipped[] = [];
  readonly #lookup: Lookup;
  readonly #osv: Osv;
  readonly #relation: string;
  readonly #registries: Readonly<Record<Ecosystem, Registry>>;

  /** `relation` names the facts about advisories. */
  constructor(lookup: Lookup, caches: PackageCaches, relation: string) {
    this.#relation = relation;
    this.#lookup = lookup;
    this.#osv = new Osv(lookup, caches);
    this.#registries = { npm: new NpmRegistry(lookup, caches), PyPI: new PyPi(lookup, caches) };
  }

  async take(findings: readonly Finding[]): Promise<void> {
    const resolved = await pMap(findings, (finding) => this.#resolve(finding), { concurrency });
    // Of two equal packages, the one that is judged more strictly is kept.
    const ordered = resolved.flat().sort((a, b) => leniency(b) - leniency(a));
    const keyOf = (release: Package): string =>
      [release.ecosystem, labelOf(release), release.isPrivate === true].join(" ");
    const packages = [...new Map(ordered.map((release) => [keyOf(release), release])).values()];
    const open = packages.filter(({ isPrivate }) => !isPrivate);
    const dated =
      this.#lookup.configuration.cooldownDays > 0 ? packages.filter((each) => !leniency(each)) : [];
    const addAge = (release: Package): Promise<void> =>
      this.#addAge(release).catch((error) => this.#skip([release], error));
    await Promise.all([
      this.#addVerdicts(open).catch((error) => this.#skip(open, error)),
      pMap(dated, addAge, { concurrency }),
    ]);
  }

  #skip(packages: readonly (Package | Wanted)[], error: unknown): void {
    for (const each of packages.filter(({ isIncidental }) => !isIncidental)) {
      this.skipped.push({
        subject: "version" in each ? labelOf(each) : each.name,
        cause: describeError(error),
      });
    }
  }

  async #resolve(finding: Finding): Promise<Package[]> {
    if ("version" in finding) return [finding];
    if ("cause" in finding) this.skipped.push(finding);
    else {
      try {
        const version = await this.#registries[finding.ecosystem].resolve(finding);
        return version === finding.present ? [] : [{ ...finding, version }];
      } catch (error) {
        this.#skip([finding], error);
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
        if (advisory instanceof Error) this.#skip([release], advisory);
        const { withdrawn, aliases } =
          advisory instanceof Error || !advisory ? { withdrawn: "", aliases: [] } : advisory;
        for (const name of withdrawn ? [] : [id, ...(aliases ?? [])]) {
          this.facts.push([this.#relation, labelOf(release), name]);
        }
      }
    }
  }

  async #addAge(release: Package): Promise<void> {
    const registry = this.#registries[release.ecosystem];
    const days = Math.max(0, Math.floor((Date.now() - (await registry.publishedAt(release))) / day));
    this.facts.push(["pkg_age", labelOf(release), String(days)]);
    if (days >= this.#lookup.configuration.cooldownDays || release.isPrivate) return;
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
    return ["pkg_skipped", withoutLogins(subjects.slice(0, 3).join(", ")) + more, withoutLogins(cause)];
  });
}

async function findingsOf(install: Install, lookup: Lookup): Promise<Finding[]> {
  try {
    lookup.signal.throwIfAborted();
    return await readers[install.manager.family](install, lookup);
  } catch (error) {
    // Among an unknown program's arguments, the name of a manager is mostly just a word.
    const { isSuspected, args } = install.command;
    const isStray = isSuspected && !args.some((word) => /^(install|add|get|require|update|sync)$/.test(word));
    return isStray ? [] : [{ subject: install.label, cause: describeError(error) }];
  }
}

export async function packageFacts(
  commands: readonly PlacedCommand[],
  lookup: Lookup,
  caches: PackageCaches,
): Promise<MetadataFact[]> {
  const [certain, suspected]: [Finding[][], Finding[][]] = [[], []];
  for (const [place, placed] of commands.entries()) {
    const manager = managerOf(placed);
    const { name, args, isSuspected } = placed.command;
    if (!manager || (isSuspected && args.length === 0)) continue;
    const label = `\`${withoutLogins([name, ...args].join(" ")).slice(0, 120)}\``;
    const install = { ...placed, manager, label, earlier: commands.slice(0, place) };
    (isSuspected ? suspected : certain).push(await findingsOf(install, lookup));
  }
  const [sure, unsure] = [
    new Survey(lookup, caches, "pkg_verdict"),
    new Survey(lookup, caches, "pkg_suspected"),
  ];
  await Promise.all([sure.take(certain.flat()), unsure.take(suspected.flat())]);
  return [...[...sure.facts, ...unsure.facts].sort(), ...skippedFacts([...sure.skipped, ...unsure.skipped])];
}
