// What npm, pnpm, yarn, bun and their runners would install.
import { existsSync } from "node:fs";
import { join } from "node:path";
import semver from "semver";
import { foldersUp } from "../../paths.ts";
import { describeError } from "../../problems.ts";
import { existingDirectory, type Install, requireUnchanged } from "../install.ts";
import type { Finding, Lookup } from "../model.ts";
import { closureOf, lockfileNames, projectAround } from "./closure.ts";
import { declaredAround, lockedAround, otherLockfileNames } from "./lockfiles.ts";
import type { NpmRegistry } from "./registry.ts";
import { localPath, readManifest, wantedBy } from "./specs.ts";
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
async function requireUsualRegistry(
  install: Install,
  { args }: NodeCommand,
  registry: NpmRegistry,
): Promise<void> {
  const settings = [
    ...args.options,
    ...Object.entries(install.variables).map(([name, value]) => ({ name, value })),
  ];
  for (const { name, value = "" } of settings) {
    if (/^(npm_config_)?(user|global)config$/i.test(name))
      throw new Error("it uses another npm configuration");
    if (!/^(reg|(npm_config_|yarn_|bun_config_|@.*:)?registry|yarn_npm_registry_server)$/i.test(name))
      continue;
    const usual = new URL(await registry.urlFor("")).host;
    if (URL.parse(value)?.host !== usual) throw new Error("it installs from another registry");
  }
}

async function npmFindings(
  install: Install,
  read: NodeCommand,
  cwd: string,
  lookup: Lookup,
): Promise<Finding[]> {
  const { verb, specs, isGlobal } = read;
  const named = specs.flatMap(wantedBy);
  if (named.some((finding) => "cause" in finding)) {
    const resolvable = specs.filter((spec) => !wantedBy(spec).some((finding) => "cause" in finding));
    const rest =
      resolvable.length > 0 ? await npmFindings(install, { ...read, specs: resolvable }, cwd, lookup) : [];
    return [...named.filter((finding) => "cause" in finding), ...rest];
  }
  const isolated = isGlobal || verb === "run";
  if (specs.length === 0 && isGlobal && verb === "update") throw new Error("it updates every global package");
  if (specs.length === 0 && !projectAround(cwd)) return [];
  const options = forwardedOptions(read).filter((option) => !isolated || !option.includes("workspace"));
  try {
    return await closureOf(
      { verb: isGlobal || verb === "run" ? "install" : verb, specs, options, cwd, isolated },
      lookup,
    );
  } catch (error) {
    // Malware is often taken down, so a version that npm cannot find may still have an advisory.
    const pinned = named
      .filter((finding) => "version" in finding)
      .map((release) => ({ ...release, ageless: true }));
    return [{ subject: install.label, cause: describeError(error) }, ...pinned];
  }
}

function otherFindings({ manager, verb, specs, args }: NodeCommand, cwd: string): Finding[] {
  if (verb !== "update") return specs.length > 0 ? specs.flatMap(wantedBy) : lockedAround(manager, cwd);
  const declared = declaredAround(cwd);
  const updated = specs.flatMap(wantedBy).map((finding) => {
    const takesDeclared = "range" in finding && finding.range === "" && manager !== "yarn";
    return (
      (takesDeclared && declared.find((other) => "name" in other && other.name === finding.name)) || finding
    );
  });
  return (specs.length > 0 ? updated : declared).map((finding) =>
    args.has("L", "latest") && "name" in finding
      ? { ecosystem: "npm", name: finding.name, range: "" }
      : finding,
  );
}

export async function nodeFindings(
  install: Install,
  lookup: Lookup,
  registry: NpmRegistry,
): Promise<Finding[]> {
  const found = nodeCommandOf(install.command);
  if (!found || found.args.has("dry-run", "no", "no-install")) return [];
  const { manager, verb, args, isGlobal } = found;
  const place = args.directory(isGlobal ? [] : ["prefix", "C", "dir", "cwd"], install.cwd, lookup.home);
  const looksLocally = verb === "run" && (manager === "npm" || manager === "bun") && place !== undefined;
  const specs = found.specs.filter((spec) => !(looksLocally && isAtHand(spec, place)));
  if (verb === "run" && specs.length === 0) return [];
  await requireUsualRegistry(install, found, registry);

  const readsProject = verb !== "run" && !isGlobal;
  requireUnchanged(install, [
    ".npmrc",
    ...(readsProject ? ["package.json", ...lockfileNames, ...otherLockfileNames] : []),
  ]);
  const needsPlace = specs.length === 0 || specs.some((spec) => localPath(spec) !== undefined);
  const cwd = needsPlace ? existingDirectory(place) : (place ?? "/");
  const read = { ...found, specs };
  return manager === "npm" ? npmFindings(install, read, cwd, lookup) : otherFindings(read, cwd);
}
