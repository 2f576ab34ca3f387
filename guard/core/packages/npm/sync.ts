// What pnpm, yarn, bun and deno bring when they make the disk match a project.
import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import semver from "semver";
import { stringOf } from "../../json.ts";
import { expandHome, foldersUp } from "../../paths.ts";
import { readText } from "../files.ts";
import type { Finding, Lookup, Package, Wanted } from "../model.ts";
import { lockedIn } from "./lockfiles.ts";
import {
  catalogReader,
  type Declared,
  declaredIn,
  overridesOf,
  type Project,
  projectAround,
} from "./project.ts";
import { denoSpec, dependenciesOf, localPath, nameIn, readManifest, wantedBy } from "./specs.ts";
import type { NodeCommand } from "./verbs.ts";

function fits(version: string, wanted: Package | Wanted): boolean {
  if ("version" in wanted) return version === wanted.version;
  return (
    !semver.validRange(wanted.range) || semver.satisfies(version, wanted.range, { includePrerelease: true })
  );
}

function entriesOf(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** The packages that a manager has already unpacked for a project. */
export class Disk {
  readonly #root: string;
  /** As `@scope+name@1.0.0`. */
  readonly #stored: ReadonlySet<string>;
  readonly #caches: readonly string[];
  /** The archives of Yarn's Plug'n'Play, as `@scope-name-npm-1.0.0`. */
  readonly #archives: ReadonlySet<string>;

  constructor(root: string, manager: string, { environment, home }: Lookup) {
    this.#root = root;
    const stored = [".pnpm", ".bun", ".deno"].flatMap((store) =>
      entriesOf(join(root, "node_modules", store)),
    );
    this.#stored = new Set(stored.map((entry) => entry.replace(/(?<=.@[^_+]*)[_+].*/, "")));
    const plugged = manager === "yarn" ? readText(join(root, ".pnp.cjs")) : "";
    this.#archives = new Set(plugged.match(/(?<=\/)[^/"\s]+(?=-[0-9a-f]{10}-\w+\.zip\/)/g));
    const userCache =
      process.platform === "darwin" ? "Library/Caches" : environment.XDG_CACHE_HOME || ".cache";
    const deno = join(environment.DENO_DIR || resolve(home, userCache, "deno"), "npm");
    this.#caches = manager === "deno" ? entriesOf(deno).map((host) => join(deno, host)) : [];
  }

  has({ name, version }: Package): boolean {
    return (
      this.#stored.has(`${name.replace("/", "+")}@${version}`) ||
      this.#archives.has(`${name.replace("/", "-")}-npm-${version}`) ||
      this.#caches.some((cache) => existsSync(join(cache, name, version))) ||
      readManifest(join(this.#root, "node_modules", name)).version === version
    );
  }

  /** Whether a package that the manifest accepts is where its code would find it. */
  meets({ spec, alias, folder }: Declared): boolean {
    const versions = [
      ...foldersUp(folder)
        .flatMap((each) => stringOf(readManifest(join(each, "node_modules", alias)).version) ?? [])
        .slice(0, 1),
      ...this.#caches
        .flatMap((cache) => entriesOf(join(cache, alias)))
        .filter((entry) => semver.valid(entry)),
    ];
    return wantedBy(spec).every((wanted) =>
      versions.some((version) => "cause" in wanted || fits(version, wanted)),
    );
  }
}

/** What a project locks and declares, but for the packages named in `except`. What is on disk or foreign is incidental. */
export function projectFindings(
  project: Project,
  manager: string,
  disk: Disk,
  except: readonly string[] = [],
): Finding[] {
  const entries = lockedIn(project.root, manager);
  const declared = declaredIn(project, manager);
  const locked = entries
    .filter(({ spec }) => !except.includes(nameIn(spec)))
    .flatMap(({ spec, tarball, isForeign }) =>
      wantedBy(spec).flatMap((finding): Finding[] => {
        if ("version" in finding)
          return [{ ...finding, tarball, isIncidental: isForeign || disk.has(finding) }];
        const isThere =
          !/^(jsr|https?):/.test(spec) && existsSync(join(project.root, "node_modules", nameIn(spec)));
        return isThere ? [] : [finding];
      }),
    );
  const pinned = locked.filter((finding) => "version" in finding);
  const isLocked = (wanted: Package | Wanted): boolean =>
    pinned.some(({ name, version }) => name === wanted.name && fits(version, wanted));
  const overrides = overridesOf(project.root)
    .filter(
      (spec) =>
        entries.length === 0 || [...entries, ...declared].some((each) => nameIn(each.spec) === nameIn(spec)),
    )
    .map(catalogReader(project.root));
  const isReplaced = (name: string): boolean =>
    except.includes(name) ||
    // Yarn 1 leaves the project's own dependencies as they are.
    (manager !== "yarn" &&
      overrides.some((spec) => nameIn(spec) === name && entries.some((each) => nameIn(each.spec) === name)));
  const asked = declared
    .filter(({ alias }) => !isReplaced(alias))
    .flatMap((each) => wantedBy(each.spec).filter((finding) => !("cause" in finding && disk.meets(each))));
  const unlocked = [...asked, ...overrides.flatMap(wantedBy)]
    .filter((finding) => "cause" in finding || !isLocked(finding))
    .map((finding) => ("version" in finding ? { ...finding, isIncidental: disk.has(finding) } : finding));
  return [...locked, ...unlocked];
}

/** The specs that a command names, and for a local package those that it asks for. */
function namedSpecs({ manager, specs, args }: NodeCommand, cwd: string, home: string): string[] {
  return specs.flatMap((spec) => {
    const local = localPath(spec);
    if (local === undefined) {
      const [inner = spec] = manager === "deno" ? denoSpec(args.has("jsr") ? `jsr:${spec}` : spec) : [];
      return [inner];
    }
    const { dependencies, optionalDependencies } = readManifest(resolve(cwd, expandHome(local, home)));
    return dependenciesOf({ dependencies, optionalDependencies });
  });
}

export function syncFindings(read: NodeCommand, cwd: string, lookup: Lookup): Finding[] {
  const { manager, action, args, isGlobal } = read;
  const project = action === "fetch" || isGlobal ? undefined : projectAround(cwd, manager);
  const specs = namedSpecs(read, cwd, lookup.home).map(catalogReader(project?.root ?? cwd));
  if (action === "update" && isGlobal && specs.length === 0)
    throw new Error("it updates every global package");
  if (!project) return action === "remove" ? [] : specs.flatMap(wantedBy);

  const disk = new Disk(project.root, manager, lookup);
  const own = projectFindings(project, manager, disk, specs.map(nameIn));
  // Malware on disk must not stand in the way of the commands that remove or replace it.
  const lacking = own.filter((finding) => "cause" in finding || !finding.isIncidental);
  if (action === "remove") return lacking;
  if (action !== "update") return specs.length === 0 ? own : [...specs.flatMap(wantedBy), ...lacking];

  const declared = declaredIn(project, manager).map(({ spec }) => spec);
  const takesLatest = args.has("L", "latest") || (read.verb === "up" && manager === "yarn");
  const updated = (specs.length === 0 ? declared : specs).flatMap((spec) => {
    if (specs.length > 0 && spec !== nameIn(spec)) return [spec];
    const same = specs.length === 0 ? [spec] : declared.filter((each) => nameIn(each) === spec);
    if (same.length === 0) return [spec];
    return same.map((each) => (takesLatest && !each.includes(":") ? nameIn(each) : each));
  });
  return [...updated.flatMap(wantedBy), ...lacking];
}
