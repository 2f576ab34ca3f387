// git, and the clients of the sites that host repositories.
import { literalWord } from "../../../../stdlib/shell/command.ts";
import type { ShellWord } from "../../../../stdlib/shell/model.ts";
import { readOptions } from "../../../../stdlib/shell/options.ts";
import type { Effect } from "../effect.ts";
import { absolutePath } from "../paths.ts";
import { type Invocation, names, Parsed, valued } from "../shell/invocation.ts";
import { deleting } from "./deletions.ts";

const globalSyntax = valued("Cc", "git-dir work-tree namespace config-env");
export const pushSyntax = valued("o", "repo push-option receive-pack exec");
/** Each `-C` and each alias costs a pass over what the earlier ones made. */
const mostOptions = 100;
export const committers = names("commit am cherry-pick merge rebase revert");
const hookSettings = /^core\.(?:hookspath|fsmonitor)$|^init\.templatedir$|^hook\./i;

/** The subcommand and its arguments, through the aliases that `-c` defines. */
function unaliased(words: readonly ShellWord[], settings: readonly string[]): readonly ShellWord[] {
  const aliases = new Map(
    settings
      .map((setting) => /^alias\.([^=]+)=(.*)/is.exec(setting))
      .map((match) => [match?.[1]?.toLowerCase(), match?.[2]]),
  );
  let [first, ...rest] = words;
  for (let name = first?.value.toLowerCase(); name && aliases.has(name); name = first?.value.toLowerCase()) {
    [first, ...rest] = [...(aliases.get(name)?.match(/[^\s"']+/g) ?? []).map(literalWord), ...rest];
    aliases.delete(name);
  }
  return first ? [first, ...rest] : [];
}

function* push(words: readonly ShellWord[], settings: readonly string[], cwd: string): Iterable<Effect> {
  const parsed = new Parsed(words, pushSyntax);
  if (parsed.has("h", "help") || (parsed.has("n", "dry-run") && !parsed.has("no-dry-run"))) return;
  yield ["Pushes", cwd];
  const isForced =
    parsed.options.some(
      ({ name }) => name === "f" || name === "force" || (name.length > 1 && "mirror".startsWith(name)),
    ) ||
    parsed.operands.some((refspec) => refspec.startsWith("+")) ||
    settings.some((setting) => /^remote\.[^=]*\.(?:push=\+|mirror(?:$|=(?!false)))/i.test(setting));
  if (isForced) yield ["ForcePushes"];
}

export interface GitCall {
  /** It runs in the folder that git's own options lead to. */
  readonly invocation: Invocation;
  readonly subcommand: string;
  /** The arguments of the subcommand. */
  readonly words: readonly ShellWord[];
  /** The values of `-c`. */
  readonly settings: readonly string[];
}

export function gitCall(start: Invocation): GitCall {
  const { options, end } = readOptions(start.words, 0, globalSyntax);
  if (options.length > mostOptions) throw new RangeError("git is given too many options");
  const valuesOf = (wanted: string): string[] =>
    options.filter(({ name }) => name === wanted).map(({ value = "" }) => value);
  const gitFolders = [
    ...start.environment.flatMap(({ name, value }) => (name === "GIT_DIR" ? value.value : [])),
    ...valuesOf("git-dir"),
  ].map((folder) => folder.replace(/(?<=^|\/)\.git\/?$/, "."));
  const cwd = [...valuesOf("C"), ...gitFolders.slice(-1)].reduce(
    (from, folder) => absolutePath(folder, { ...start, cwd: from }),
    start.cwd,
  );
  const settings = valuesOf("c");
  const [first, ...words] = unaliased(start.words.slice(end), settings);
  return { invocation: { ...start, cwd }, subcommand: first?.value.toLowerCase() ?? "", words, settings };
}

export function* shownByGit({ invocation, subcommand, words }: GitCall): Iterable<Effect> {
  if (!/^(?:show|diff|blame|cat-file)$/.test(subcommand)) return;
  for (const operand of new Parsed(words, valued("", "output")).operands)
    yield ["Reads", absolutePath(operand.slice(operand.indexOf(":") + 1), invocation)];
}

function* git(call: GitCall): Iterable<Effect> {
  const { invocation, subcommand, words, settings } = call;
  const { cwd } = invocation;
  const parsed = new Parsed(
    words,
    valued(subcommand === "clean" ? "e" : "mFbBs", "message file exclude source output"),
  );
  const { operands } = parsed;
  const paths = operands.map((operand) => absolutePath(operand, invocation));

  for (const file of parsed.values("output")) yield ["Writes", absolutePath(file, invocation), 0];
  if (subcommand === "push" || subcommand === "send-pack") yield* push(words, settings, cwd);
  else if (subcommand === "subtree" && operands.includes("push")) yield ["Pushes", cwd];
  else if (committers.has(subcommand) && !parsed.has("abort", "dry-run", "ff-only")) yield ["Commits", cwd];
  else if (
    subcommand === "clean" &&
    parsed.has("f", "force") &&
    parsed.has("d") &&
    !parsed.has("n", "dry-run")
  ) {
    yield* deleting("Deletes", operands.length > 0 ? operands : ["."], invocation);
  } else if (subcommand === "config") {
    const key = operands.findIndex((operand) => hookSettings.test(operand));
    const isSet = key >= 0 && key < operands.length - 1 && !parsed.has("get", "get-all", "get-regexp");
    if (isSet) yield ["Alters", absolutePath(".git/hooks", invocation)];
  } else if (/^(?:checkout|restore|rm|mv)$/.test(subcommand)) {
    const isIndexOnly = parsed.has("cached", "staged") && !parsed.has("worktree", "W");
    if (!isIndexOnly) for (const path of paths) yield ["Alters", path];
  } else if (subcommand === "clone") for (const path of paths.slice(1).slice(-1)) yield ["Alters", path];
  else if (subcommand === "apply" && !parsed.has("check", "stat")) yield ["Writes", cwd, 0];
  else yield* shownByGit(call);
}

const posting =
  /^(?:(?:issue|pr|mr|discussion) (?:create|new|comment|note|edit|update|review)|(?:gist|snippet|release) (?:create|new|edit|upload))$/;

function* hostingClient(invocation: Invocation): Iterable<Effect> {
  const parsed = new Parsed(
    invocation.words,
    valued("RbtFfXHq", "repo body title body-file field raw-field method input header jq"),
  );
  const [noun, verb, ...rest] = parsed.operands;
  if (parsed.has("help", "dry-run")) return;
  const fields = parsed.values("f", "F", "field", "raw-field");
  const [method = fields.length > 0 || parsed.has("input") ? "POST" : "GET"] = parsed.values("X", "method");
  const writesByApi =
    verb === "graphql"
      ? parsed.has("input") || fields.some((field) => /\bmutation\b|^query=@/.test(field))
      : !/^(?:get|head)$/i.test(method);
  const closesWithComment = (verb === "close" || verb === "reopen") && parsed.has("c", "comment");
  if (noun === "api" ? writesByApi : posting.test(`${noun} ${verb}`) || closesWithComment) {
    yield ["Posts"];
    const attached = noun === "gist" || noun === "release" ? rest : [];
    const bodies = parsed
      .values("F", "body-file", "field", "input")
      .map((value) => value.replace(/^\w+=@/, ""));
    for (const file of [...attached, ...bodies]) yield ["Reads", absolutePath(file, invocation)];
  }
  if (noun === "repo" && verb === "create" && parsed.has("push")) yield ["Pushes", invocation.cwd];
  if (noun === "repo" && verb === "sync" && parsed.has("force")) yield ["ForcePushes"];
}

export function gitEffects(invocation: Invocation): Iterable<Effect> {
  if (invocation.name === "git") return git(gitCall(invocation));
  return invocation.name === "gh" || invocation.name === "glab" ? hostingClient(invocation) : [];
}
