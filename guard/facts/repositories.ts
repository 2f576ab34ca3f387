// Which repositories a command publishes from and to, and who can see the latter.
import type { MetadataFact } from "../../runtime/index.ts";
import { readOptions } from "../../stdlib/shell/options.ts";
import { subcommandOf } from "../../stdlib/shell/subcommand.ts";
import type { ExpiringCache } from "../expiring.ts";
import { Arguments } from "../packages/arguments.ts";
import { realPath, repositoryOf } from "../paths.ts";
import { expands, type PlacedCommand, pathOf, type RunOptions, run, valuesOf } from "../shell.ts";

/** A `git push`, or any `gh` command. */
export interface Publication extends PlacedCommand {
  /** The words after `push` or `gh`. */
  readonly rest: Arguments;
  /** The text changes where it goes, so what is on disk now does not tell. */
  readonly isRedirected: boolean;
}

const gitOptions = { valued: "Cc", long: ["git-dir", "work-tree", "namespace", "config-env"] };
const pushOptions = { valued: "o", long: ["repo", "push-option", "receive-pack", "exec"] };
const ghOptions = { valued: "RbtFf", long: ["repo", "body", "title", "body-file", "field", "raw-field"] };

function changesRemotes({ command }: PlacedCommand): boolean {
  const words = valuesOf(command.args).join(" ");
  if (command.name === "gh") return /^repo (edit|set-default|create|fork)\b/.test(words);
  return command.name === "git" && /\bremote (add|set-url|rename)\b|\b(remote|url|branch)\.\S/.test(words);
}

export function publicationsIn(commands: readonly PlacedCommand[], home: string): Publication[] {
  const firstChange = commands.findIndex(changesRemotes);
  return commands.flatMap((placed, place): Publication[] => {
    const { command, variables } = placed;
    const isRedirected =
      (firstChange >= 0 && firstChange <= place) ||
      Object.keys(variables).some((name) => /^(GIT_CONFIG|GH_REPO|GH_HOST)/.test(name));
    if (command.name === "gh") return [{ ...placed, rest: new Arguments(command.args), isRedirected }];
    const subcommand = command.name === "git" ? subcommandOf(command) : undefined;
    if (!subcommand?.names.includes("push")) return [];
    const { options } = readOptions(command.args, 0, gitOptions);
    const isElsewhere = "GIT_DIR" in variables || options.some(({ name }) => name === "git-dir");
    const cwd = options
      .filter(({ name }) => name === "C")
      .reduce((from, { value = "" }) => pathOf(value, from, home), isElsewhere ? undefined : placed.cwd);
    return [{ ...placed, cwd, rest: new Arguments(command.args.slice(subcommand.index + 1)), isRedirected }];
  });
}

export function repositoryFacts(publications: readonly Publication[]): MetadataFact[] {
  return publications.flatMap(({ cwd }): MetadataFact[] => {
    const root = cwd && repositoryOf(realPath(cwd));
    return cwd && root ? [["repository", root, cwd]] : [];
  });
}

/** `HOST/OWNER/NAME` of a remote's URL, or `""`. */
function nameOf(url: string): string {
  const [, host, path] = /^(?:\w+:\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+)?[:/]([\w.-]+\/[\w.-]+)/.exec(url) ?? [];
  return host && path ? `${host.toLowerCase()}/${path.replace(/\.git$/, "")}` : "";
}

type Asking = Omit<RunOptions, "cwd">;

/** With no remote named, each one counts: which of them a tool prefers depends on much else. */
async function remoteUrls(
  remote: string | undefined,
  cwd: string | undefined,
  asking: Asking,
): Promise<string[]> {
  if (remote?.includes(":")) return [remote];
  if (cwd === undefined) return [];
  const listing = await run("git", ["remote", "-v"], { ...asking, cwd }).catch(() => "");
  return [...listing.matchAll(/^(\S+)\t(\S+) \(push\)$/gm)]
    .filter(([, name]) => remote === undefined || name === remote)
    .map(([, , url = ""]) => url);
}

async function targetsOf(
  { command, rest, cwd, isRedirected }: Publication,
  asking: Asking,
): Promise<string[]> {
  if (isRedirected) return [];
  if (command.name === "git") {
    const [remote = rest.values("repo")[0]] = rest.rest(pushOptions);
    return (await remoteUrls(remote, cwd, asking)).map(nameOf);
  }
  const operands = rest.rest(ghOptions);
  const named = [
    ...rest.values("R", "repo"),
    ...operands.filter((word) => /^https?:\/\//.test(word)),
    ...operands.flatMap((word) => /^\/?repos\/([\w.-]+\/[\w.-]+)/.exec(word)?.[1] ?? []),
  ];
  const host = asking.env.GH_HOST ?? "github.com";
  if (named.length > 0)
    return named.map((name) => nameOf(name.split("/").length === 2 ? `${host}/${name}` : name));
  // A gist belongs to no repository, and an API call or a variable may name any.
  if (["gist", "api"].includes(operands[0] ?? "") || operands.some(expands)) return [];
  return (await remoteUrls(undefined, cwd, asking)).map(nameOf);
}

async function visibilityOf(target: string, asking: Asking, cache: ExpiringCache<string>): Promise<string> {
  // A host that the agent names is never contacted: the request alone could carry data out.
  if (!["github.com", asking.env.GH_HOST].includes(target.split("/")[0])) return "unknown";
  const args = ["repo", "view", target, "--json", "visibility", "--jq", ".visibility"];
  const answer = await cache.remember(target, () => run("gh", args, { ...asking, cwd: "/" })).catch(() => "");
  if (/^(private|internal)$/i.test(answer.trim())) return "private";
  return /^public$/i.test(answer.trim()) ? "public" : "unknown";
}

export async function visibilityFacts(
  publications: readonly Publication[],
  asking: Asking,
  cache: ExpiringCache<string>,
): Promise<MetadataFact[]> {
  const found = await Promise.all(publications.map((publication) => targetsOf(publication, asking)));
  const targets = new Set(found.flatMap((names) => (names.length > 0 ? names : [""])));
  return Promise.all(
    [...targets].map(async (target): Promise<MetadataFact> => {
      return ["visibility", target, (target && (await visibilityOf(target, asking, cache))) || "unknown"];
    }),
  );
}
