// What npm, pnpm, yarn, bun, deno and their runners would install.
import { existsSync } from "node:fs";
import { join } from "node:path";
import semver from "semver";
import { foldersUp } from "../../paths.ts";
import { describeError } from "../../problems.ts";
import { unknownVerb } from "../arguments.ts";
import { existingDirectory, type Install, requireUnchanged } from "../install.ts";
import type { Finding, Lookup } from "../model.ts";
import { closureOf, lockfileNames } from "./closure.ts";
import { otherLockfileNames } from "./lockfiles.ts";
import { manifestNames, projectAround } from "./project.ts";
import { isScript, scriptFindings } from "./scripts.ts";
import { NpmSources, settingsNames } from "./sources.ts";
import { localPath, readManifest, wantedBy } from "./specs.ts";
import { syncFindings } from "./sync.ts";
import { type NodeCommand, nodeCommandOf } from "./verbs.ts";

/** npm's options that bear on which versions it chooses. No other option of the agent's reaches npm. */
const choosing =
  `workspace workspaces include-workspace-root tag omit include before min-release-age legacy-peer-deps
  strict-peer-deps force prefer-dedupe install-strategy install-links save-dev save-optional save-peer`.split(
    /\s+/,
  );
const shorthands = new Map([
  ["w", "workspace"],
  ["f", "force"],
  ["D", "save-dev"],
  ["O", "save-optional"],
]);

function forwardedOptions({ args }: NodeCommand): string[] {
  return args.options.flatMap(({ name: written, value }) => {
    const name = shorthands.get(written) ?? written;
    if (name === "production" && value !== "false") return ["--omit=dev"];
    return choosing.includes(name) ? [value === undefined ? `--${name}` : `--${name}=${value}`] : [];
  });
}

/** Whether a runner finds the program in the project, and so fetches nothing. */
function isAtHand(spec: string, cwd: string): boolean {
  const [wanted] = wantedBy(spec);
  if (!wanted || !("name" in wanted)) return wanted === undefined;
  const range = "version" in wanted ? wanted.version : wanted.range;
  return foldersUp(cwd).some((folder) => {
    if (range === "" && existsSync(join(folder, "node_modules", ".bin", wanted.name))) return true;
    const { version } = readManifest(join(folder, "node_modules", wanted.name));
    return typeof version === "string" && (range === "" || semver.satisfies(version, range));
  });
}

/** A registry that the agent names is never contacted: the request alone could carry data out. */
function requireUsualRegistry({ variables }: Install, { args }: NodeCommand, sources: NpmSources): void {
  const settings = [...args.options, ...Object.entries(variables).map(([name, value]) => ({ name, value }))];
  for (const { name, value = "" } of settings) {
    if (/^(p?npm_config_)?(user|global)config$/i.test(name))
      throw new Error("it uses another npm configuration");
    const namesRegistry =
      /^(reg(i|is|ist|istr)?|(p?npm_config_|yarn_|bun_config_|config\.)?(@.*:)?registry|yarn_npm_registry_server)$/i;
    if (namesRegistry.test(name) && !sources.isPublic(value))
      throw new Error("it installs from another registry");
  }
}

async function npmFindings(
  install: Install,
  read: NodeCommand,
  cwd: string,
  sources: NpmSources,
  lookup: Lookup,
): Promise<Finding[]> {
  const { verb, action, isGlobal } = read;
  const isLinked = (spec: string): boolean =>
    verb === "link" && existsSync(join(sources.prefix, "lib", "node_modules", spec));
  const named = read.specs
    .filter((spec) => !isLinked(spec))
    .map((spec) => ({ spec, wanted: wantedBy(spec) }));
  const unresolvable = named.flatMap(({ wanted }) => wanted.filter((finding) => "cause" in finding));
  const specs = named.filter(({ wanted }) => !wanted.some((each) => "cause" in each)).map(({ spec }) => spec);
  if (specs.length === 0 && isGlobal && action === "update")
    throw new Error("it updates every global package");
  if (specs.length === 0 && (unresolvable.length > 0 || !projectAround(cwd, "npm"))) return unresolvable;
  const obstacle = sources.obstacle();
  if (obstacle !== undefined) throw new Error(obstacle);
  if (verb === "audit fix" && sources.hasPrivateScopes())
    throw new Error("an audit would name private packages");

  const isolated = isGlobal || action === "fetch";
  const options = forwardedOptions(read).filter((option) => !isolated || !option.includes("workspace"));
  const plan = {
    verb: isolated ? "install" : verb,
    specs,
    options,
    cwd,
    isolated,
    registry: sources.usual.url,
  };
  try {
    return [...unresolvable, ...(await closureOf(plan, lookup))];
  } catch (error) {
    // Malware is often taken down, so a version that npm cannot find may still have an advisory.
    const pinned = (action === "remove" ? [] : specs)
      .flatMap(wantedBy)
      .filter((finding) => "version" in finding)
      .map((release) => ({ ...release, ageless: true }));
    // Whatever the audit would have changed, the command installs what the project lacks.
    const lacking = verb === "audit fix" ? await closureOf({ ...plan, verb: "install" }, lookup) : [];
    return [{ subject: install.label, cause: describeError(error) }, ...unresolvable, ...pinned, ...lacking];
  }
}

function installsNothing({ manager, action, args, isGlobal }: NodeCommand): boolean {
  if (action === "fetch") return manager !== "pnpm" && manager !== "yarn" && args.has("no", "no-install");
  const isDryRun = args.has("dry-run") && (manager === "npm" || manager === "bun");
  return action === "harmless" || isDryRun || (isGlobal && action === "remove");
}

export async function nodeFindings(install: Install, lookup: Lookup): Promise<Finding[]> {
  const found = nodeCommandOf(install.manager);
  if (installsNothing(found)) return [];
  const { manager, args, isGlobal } = found;
  const place = args.directory(isGlobal ? [] : ["prefix", "C", "dir", "cwd"], install.cwd, lookup.home);
  const action = found.action ?? (isScript(found, place) ? "script" : "unknown");
  if (action === "unknown") throw unknownVerb();
  const looksLocally = action === "fetch" && manager !== "pnpm" && manager !== "yarn" && place !== undefined;
  const given = action === "sync" ? [] : found.specs;
  const specs = given.filter((spec) => !(looksLocally && isAtHand(spec, place)));
  if (action === "fetch" && specs.length === 0) return [];
  const read = { ...found, action, specs };

  const brought = action === "script" ? scriptFindings(install, read, place, lookup) : undefined;
  if (brought?.length === 0) return [];
  const readsProject = action !== "fetch" && !isGlobal;
  const projectFiles = [...manifestNames, ...lockfileNames, ...otherLockfileNames];
  requireUnchanged(install, [...settingsNames, ...(readsProject ? projectFiles : [])]);
  const needsPlace = specs.length === 0 || specs.some((spec) => localPath(spec) !== undefined);
  const cwd = needsPlace ? existingDirectory(place) : (place ?? "/");
  const sources = new NpmSources(manager, cwd, lookup);
  requireUsualRegistry(install, found, sources);
  const findings =
    brought ??
    (manager === "npm"
      ? await npmFindings(install, read, cwd, sources, lookup)
      : syncFindings(read, cwd, lookup));
  return findings.flatMap((finding) => sources.place(finding));
}
