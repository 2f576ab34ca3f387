// What a push would carry: the commits that its remote lacks, and whatever the same call commits first.
import { lstat, readFile } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { askGit } from "../facts/git.ts";
import type { Publication } from "../facts/repositories.ts";
import { isWithin } from "../functors/paths.ts";
import { committers, type GitCall, gitCall, pushSyntax } from "../functors/programs/git.ts";
import { reads } from "../functors/programs/reads.ts";
import { writes } from "../functors/programs/writes.ts";
import { Parsed, valued } from "../functors/shell/invocation.ts";
import { realPath, repositoryOf } from "../paths.ts";
import { expands, type PlacedCommand, type RunOptions } from "../shell.ts";
import { type Addition, additionsIn, patchOptions } from "./additions.ts";

export interface Outgoing {
  /** Arguments for `git log`. Absent if the remote lacks no commit. */
  readonly range: readonly string[] | undefined;
  readonly uncommitted: readonly Addition[];
}

/** These put other commits under the name that is pushed. */
const movers = /^(?:checkout|switch|merge|cherry-pick|rebase|reset|branch|tag|pull)$/;
const mostBytes = 8 << 20;

async function remoteOf(push: Parsed | undefined, options: RunOptions): Promise<string | undefined> {
  if (!push) return undefined;
  const listed = await askGit(["for-each-ref", "--format=%(HEAD)%(push:remotename)", "refs/heads"], options);
  const remote = push.operands[0] ?? push.values("repo")[0] ?? /^\*(.+)$/m.exec(listed)?.[1] ?? "origin";
  return /^[\w.-]+$/.test(remote) ? remote : undefined;
}

function sourcesOf(push: Parsed | undefined): string[] {
  if (push?.has("d", "delete")) return [];
  const refspecs = push?.operands.slice(1) ?? [];
  const named = refspecs.map((refspec) => refspec.replace(/^\+|:.*$/g, "")).filter(Boolean);
  const takesAll = push?.has("all", "branches", "mirror") || refspecs.includes(":");
  return [
    // `"$(git branch --show-current)"` is the usual way to name the branch that is checked out.
    ...named.flatMap((source) =>
      /--show-current|--abbrev-ref HEAD|symbolic-ref/.test(source)
        ? "HEAD"
        : /[$`*]/.test(source)
          ? ["HEAD", "--branches", "--tags"]
          : source,
    ),
    ...(takesAll ? ["--branches"] : []),
    ...(push?.has("tags", "mirror") ? ["--tags"] : []),
    ...(refspecs.length === 0 && !push?.has("tags") ? ["HEAD"] : []),
  ];
}

async function rangeOf(
  { command }: Publication,
  earlier: readonly GitCall[],
  options: RunOptions,
): Promise<string[] | undefined> {
  const call = command.name === "git" ? gitCall(command) : undefined;
  const push = call && new Parsed(call.subcommand === "push" ? call.words : [], pushSyntax);
  const moved = earlier
    .filter(({ subcommand }) => movers.test(subcommand))
    .flatMap(({ words }) => [
      "HEAD",
      ...(words.some(({ value }) => value === "-") ? ["@{-1}"] : []),
      ...new Parsed(words, valued("m")).operands,
    ])
    .flatMap((word) =>
      expands(word) ? "--branches" : word.startsWith("-") ? [] : word.split(/\.{2,3}/).slice(-1),
    );
  const named = [...new Set([...sourcesOf(push), ...moved])].filter((word) =>
    /^(?:[^-^]|--(?:branches|tags)$)/.test(word),
  );
  // A name that does not resolve is a file, or a branch or tag that the call makes from the others.
  const resolved = await Promise.all(
    named.map((name) => askGit(["rev-parse", "--revs-only", name], options).catch(() => "")),
  );
  const tips = [...new Set(resolved.join("\n").match(/^[\da-f]{40,}$/gm))];
  if (tips.length === 0) return undefined;
  const remote = await remoteOf(push, options);
  const range = remote === undefined ? tips : [...tips, "--not", `--remotes=${remote}`];
  return (await askGit(["rev-list", "-n1", ...range, "--"], options)) === "" ? undefined : range;
}

async function wholeFile(path: string, root: string): Promise<Addition[]> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isFile() || stats.size > mostBytes) return [];
  const text = await readFile(path, "utf8");
  return text.includes("\0") ? [] : [{ file: relative(root, path), text }];
}

/** The files that are new to git, and that this `git add` takes in. */
async function addedBy({ invocation: { cwd }, words }: GitCall, options: RunOptions): Promise<string[]> {
  const parsed = new Parsed(words);
  if (parsed.has("u", "update")) return [];
  const isNamed = parsed.operands.length > 0 && !parsed.operands.some(expands);
  const ignored = parsed.has("f", "force") ? [] : ["--exclude-standard"];
  const listed = await askGit(
    ["ls-files", "-z", "--others", ...ignored, "--", ...(isNamed ? parsed.operands : [":/"])],
    { ...options, cwd },
  );
  return listed
    .split("\0")
    .filter(Boolean)
    .map((file) => resolve(realPath(cwd), file));
}

async function uncommitted(
  before: readonly PlacedCommand[],
  calls: readonly GitCall[],
  text: string,
  options: RunOptions,
): Promise<Addition[]> {
  const { cwd: root } = options;
  const bases = [
    ["HEAD"],
    ["--cached"],
    ...(calls.some(({ subcommand }) => subcommand === "stash") ? [["stash^", "stash"]] : []),
  ];
  const patches = await Promise.all(
    bases.map((base, place) =>
      askGit(["diff", ...patchOptions, ...base, "--"], options).catch((error) =>
        place < 2 ? Promise.reject(error) : "",
      ),
    ),
  );
  const added = await Promise.all(
    calls
      .filter(({ subcommand }) => subcommand === "add" || subcommand === "stage")
      .map((call) => addedBy(call, options)),
  );
  // What the call itself writes is not on disk yet. It comes from the command's text, or from the files that it reads.
  const writers = before.filter(({ command }) =>
    [...writes(command)].some(([kind, path = ""]) => kind === "Writes" && isWithin(realPath(path), root)),
  );
  const copied = writers.flatMap(({ command }) =>
    [command, ...command.upstream].flatMap((stage) => [...reads(stage)].map(([, path = ""]) => path)),
  );
  const additions = [
    ...patches.flatMap(additionsIn),
    ...(writers.length > 0 ? [{ file: "the command", text }] : []),
  ];
  for (const path of new Set([...added.flat(), ...copied])) {
    options.signal.throwIfAborted();
    additions.push(...(await wholeFile(path, root)));
  }
  return additions;
}

/** `options.cwd` is the root of the repository. Rejects if git cannot tell, as before the first commit. */
export async function outgoingOf(
  push: Publication,
  commands: readonly PlacedCommand[],
  text: string,
  options: RunOptions,
): Promise<Outgoing> {
  await askGit(["rev-parse", "--verify", "HEAD"], options);
  const before = commands.slice(
    0,
    commands.findIndex(({ command }) => command === push.command),
  );
  const calls = before
    .flatMap(({ command }) => (command.name === "git" ? gitCall(command) : []))
    .filter(({ invocation: { cwd } }) => repositoryOf(realPath(cwd)) === options.cwd);
  const commits = calls.some(({ subcommand }) => committers.has(subcommand));
  return {
    range: await rangeOf(push, calls, options),
    uncommitted: commits ? await uncommitted(before, calls, text, options) : [],
  };
}
