// Commands among the arguments of a program that the guard does not know, and that may well run them.
import { isLauncher } from "../../../../stdlib/shell/launchers.ts";
import { isDatabaseClient } from "../programs/databases.ts";
import { isNetworkProgram } from "../programs/network.ts";
import { type Invocation, names } from "./invocation.ts";
import { scriptOf, shells } from "./scripts.ts";
import { wrappedText } from "./wrappers.ts";

/** Their arguments are data, or the names of packages, tests and files. */
const takeData =
  names(`echo printf test [ [[ : true false export declare typeset local readonly alias unset read cd
  which type whereis whatis hash man info tldr help apropos history pgrep pkill killall ps lsof logger say
  ls cat head tail less more wc stat file du tree touch mkdir rm cp mv ln chmod chown tee diff cmp sort uniq cut tr tar zip
  grep egrep fgrep rg ag ack fd sed awk jq yq basename dirname realpath readlink open code vim nvim nano
  gh glab hg svn jj gemini llm ollama notify-send write-output write-host select-string
  apt apt-get apt-cache dpkg apk dnf yum pacman zypper brew port snap choco winget scoop systemctl service journalctl
  npm pip pip3 pipx uv poetry conda gem cargo go mise asdf make just mvn gradle dotnet pytest vitest jest
  aws gcloud gsutil az helm terraform`);
const containerTools = names("docker podman nerdctl docker-compose podman-compose kubectl oc");

/** The programs whose effects the functors can tell. Any other is judged by its words alone. */
const telling =
  names(`rm rimraf find git gh rsync sudo env xargs cd export tee cp mv ln sed dd cat head tail grep kill pkill
  python python3 node ruby perl php pwsh powershell sasy-guard npx`);
const installers = names("npm pnpm yarn bun deno pnx bunx pip pip3 pipx uv uvx poetry pipenv pdm cargo go");
const prose = /^--?(?:m|message|body|title|description|text|comment|prompt|query|grep|name|reason|summary)$/;
const mostWords = 40;

/** The places at which another command may start. */
function starts(invocation: Invocation): number[] {
  const { name, args, isSuspected } = invocation;
  const script = scriptOf(invocation);
  const isKnown =
    takeData.has(name) ||
    invocation.toolsets.some(({ programs }) => programs.includes(name)) ||
    isLauncher(name) ||
    isNetworkProgram(name) ||
    isDatabaseClient(name);
  if (isSuspected || (script ? script.from !== "file" : isKnown) || wrappedText(invocation) !== undefined)
    return [];
  // A package manager runs a package's program by its name alone, and has subcommands that take any name.
  if (
    /^(?:pnpm|yarn|bun)$/.test(name) &&
    /^(?:add|remove|rm|why|i|install|up\w*|info|view|list|ls|test)$/.test(args[0] ?? "")
  )
    return [];
  let first = 0;
  if (containerTools.has(name)) {
    first = args.findIndex((arg) => arg === "exec" || arg === "run") + 1;
    // A fresh container that mounts nothing has nothing to lose.
    const isSealed =
      args[first - 1] === "run" &&
      !/compose/.test(`${name} ${args[0]}`) &&
      !args.some(
        (arg) => /^(?:-v|--volume|--mount)/.test(arg) || isDatabaseClient(arg) || isNetworkProgram(arg),
      );
    if (first === 0 || isSealed) return [];
  }
  return args
    .slice(0, mostWords)
    .flatMap((arg, at) =>
      at >= first && /^[\w./-]+(?:\s|$)/.test(arg) && arg[0] !== "-" && !prose.test(args[at - 1] ?? "")
        ? at
        : [],
    );
}

/** The words of each command that the arguments may spell: those from some word on, or one quoted string. */
export function suspectedWords(invocation: Invocation): (readonly string[])[] {
  const { args } = invocation;
  return starts(invocation).map((at) => {
    const arg = args[at] ?? "";
    return /\s/.test(arg) ? arg.split(/\s+/, mostWords) : args.slice(at, at + mostWords);
  });
}

/** Those that are worth reading as commands, as shell texts. */
export function suspectedTexts(invocation: Invocation): string[] {
  const { name, args, words } = invocation;
  const texts: string[] = [];
  for (const at of starts(invocation)) {
    const arg = args[at] ?? "";
    const isString = /\s/.test(arg);
    const [path = "", ...rest] = isString ? arg.split(/\s+/) : args.slice(at);
    const program = path.replace(/^(?:\/\w+)*\/s?bin\//, "");
    const isTelling =
      telling.has(program) ||
      shells.has(program) ||
      isDatabaseClient(program) ||
      (installers.has(program) && !containerTools.has(name)) ||
      (isNetworkProgram(program) && rest.some((word) => /[.:@$]/.test(word)));
    if (!isTelling || rest.length === 0) continue;
    const quoted = words
      .slice(at)
      .map(({ value, expands }) =>
        expands ? `"${value.replaceAll('"', '\\"')}"` : `'${value.replaceAll("'", "'\\''")}'`,
      );
    texts.push(isString ? arg : quoted.join(" "));
    // A service may be named like its client, as in `docker exec mysql mysql -e …`.
    if (!isString && !isDatabaseClient(rest[0] ?? "")) break;
  }
  return texts;
}
