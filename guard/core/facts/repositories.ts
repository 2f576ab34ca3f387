// Which repositories a command publishes from and to, and who can see the latter.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { MetadataFact } from "../../../runtime/index.ts";
import { ExpiringCache } from "../expiring.ts";
import { gitCall, gitEffects, pushSyntax } from "../functors/programs/git.ts";
import { Parsed, valued } from "../functors/shell/invocation.ts";
import { realPath, repositoryOf } from "../paths.ts";
import { stampOf } from "../policy/stamps.ts";
import { expands, type PlacedCommand, type RunOptions, run } from "../shell.ts";

/** A command that pushes or posts. `cwd` is where it does so. */
export interface Publication extends PlacedCommand {
  readonly pushes: boolean;
  /** The text changes where it goes, so what is on disk now does not tell. */
  readonly isRedirected: boolean;
}

const rememberedMilliseconds = 5 * 60_000;

const ghSyntax = valued("RbtFfXH", "repo body title body-file field raw-field method header hostname");

function changesRemotes({ command: { name, args } }: PlacedCommand): boolean {
  const words = args.join(" ");
  if (name === "gh") return /^repo (edit|set-default|create|fork)\b/.test(words);
  return name === "git" && /\bremote (add|set-url|rename)\b|\b(remote|url|branch)\.\S/.test(words);
}

export function publicationsIn(commands: readonly PlacedCommand[]): Publication[] {
  const firstChange = commands.findIndex(changesRemotes);
  return commands.flatMap(({ command, variables }, place): Publication[] => {
    const effect = [...gitEffects(command)].find(([kind]) => kind === "Pushes" || kind === "Posts");
    if (!effect) return [];
    const [kind, folder = command.cwd] = effect;
    const isElsewhere = "GIT_DIR" in variables || command.args.some((word) => word.startsWith("--git-dir"));
    const isRedirected =
      (firstChange >= 0 && firstChange <= place) ||
      Object.keys(variables).some((name) => /^(GIT_CONFIG|GH_REPO|GH_HOST)/.test(name));
    const cwd = isElsewhere || expands(folder) ? undefined : folder;
    return [{ command, variables, cwd, isRedirected, pushes: kind === "Pushes" }];
  });
}

/** None unless every push can be placed, since the rules then count every edit. */
export function repositoryFacts(publications: readonly Publication[]): MetadataFact[] {
  const folders = publications.filter(({ pushes }) => pushes).map(({ cwd }) => cwd);
  const facts = folders.flatMap((cwd): MetadataFact[] => {
    const root = cwd && repositoryOf(realPath(cwd));
    return cwd && root ? [["repository", root, cwd]] : [];
  });
  return facts.length === folders.length ? facts : [];
}

/** `HOST/OWNER/NAME` of a remote's URL, or `""`. */
function nameOf(url: string): string {
  const [, host, path] = /^(?:\w+:\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+)?[:/]([\w.-]+\/[\w.-]+)/.exec(url) ?? [];
  return host && path ? `${host.toLowerCase()}/${path.replace(/\.git$/, "")}` : "";
}

type Asking = Omit<RunOptions, "cwd">;
/** The output of `git remote -v` in a folder. */
type RemoteLister = (cwd: string) => Promise<string> | string;

/** Changes with the repository's own configuration, which a linked work tree lacks. */
function listingKey(cwd: string): string {
  const file = join(repositoryOf(cwd) ?? cwd, ".git", "config");
  return `${cwd} ${existsSync(file) ? stampOf(file) : ""}`;
}

/** With no remote named, each one counts: which of them a tool prefers depends on much else. */
async function remoteUrls(
  remote: string | undefined,
  cwd: string | undefined,
  list: RemoteLister,
): Promise<string[]> {
  if (remote?.includes(":")) return [remote];
  if (cwd === undefined) return [];
  return [...(await list(cwd)).matchAll(/^(\S+)\t(\S+) \(push\)$/gm)]
    .filter(([, name]) => remote === undefined || name === remote)
    .map(([, , url = ""]) => url);
}

async function targetsOf(
  { command, cwd, isRedirected }: Publication,
  list: RemoteLister,
  asking: Asking,
): Promise<string[]> {
  if (isRedirected) return [];
  if (command.name === "git") {
    const { subcommand, words } = gitCall(command);
    if (subcommand !== "push") return [];
    const push = new Parsed(words, pushSyntax);
    return (await remoteUrls(push.operands[0] ?? push.values("repo")[0], cwd, list)).map(nameOf);
  }
  const rest = new Parsed(command.words, ghSyntax);
  if (command.name !== "gh" || rest.has("hostname")) return [];
  const { operands } = rest;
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
  return (await remoteUrls(undefined, cwd, list)).map(nameOf);
}

async function visibilityOf(target: string, asking: Asking, cache: ExpiringCache<string>): Promise<string> {
  // A host that the agent names is never contacted: the request alone could carry data out.
  if (!["github.com", asking.env.GH_HOST].includes(target.split("/")[0])) return "unknown";
  const args = ["repo", "view", target, "--json", "visibility", "--jq", ".visibility"];
  const answer = await cache.remember(target, () => run("gh", args, { ...asking, cwd: "/" })).catch(() => "");
  if (/^(private|internal)$/i.test(answer.trim())) return "private";
  return /^public$/i.test(answer.trim()) ? "public" : "unknown";
}

/** Finds out who can see what a command publishes, and remembers what it learnt. */
export class Visibilities {
  readonly #answers = new ExpiringCache<string>(rememberedMilliseconds, 200);
  readonly #listings = new ExpiringCache<string>(rememberedMilliseconds, 200);

  async factsAbout(publications: readonly Publication[], asking: Asking): Promise<MetadataFact[]> {
    let isRecalled = false;
    const recall = (cwd: string): Promise<string> | string => {
      const known = this.#listings.get(listingKey(cwd));
      isRecalled ||= known !== undefined;
      return known ?? this.#list(cwd, asking);
    };
    const facts = await this.#facts(publications, recall, asking);
    // Other files can redirect a remote too, so an old listing may raise a question but never spare one.
    const mustConfirm = isRecalled && facts.some(([, , seen]) => seen === "private");
    return mustConfirm ? this.#facts(publications, (cwd) => this.#list(cwd, asking), asking) : facts;
  }

  async #list(cwd: string, asking: Asking): Promise<string> {
    const key = listingKey(cwd);
    const listing = await run("git", ["remote", "-v"], { ...asking, cwd }).catch(() => undefined);
    if (listing !== undefined) this.#listings.set(key, listing);
    return listing ?? "";
  }

  async #facts(
    publications: readonly Publication[],
    list: RemoteLister,
    asking: Asking,
  ): Promise<MetadataFact[]> {
    const found = await Promise.all(publications.map((publication) => targetsOf(publication, list, asking)));
    const targets = new Set(found.flatMap((names) => (names.length > 0 ? names : [""])));
    return Promise.all(
      [...targets].map(async (target): Promise<MetadataFact> => {
        return [
          "visibility",
          target,
          (target && (await visibilityOf(target, asking, this.#answers))) || "unknown",
        ];
      }),
    );
  }
}
