// How much of a file that a command reads can reach the model, or anything else.
import type { Effect, Exposure } from "../effect.ts";
import { type Invocation, names, outputFiles, Parsed, valued } from "../shell/invocation.ts";
import { gitCall, shownByGit } from "./git.ts";
import { filterArguments, reads } from "./reads.ts";

const searchers = names("grep egrep fgrep zgrep rg ag ack select-string sls");
const printers = names("cat head tail nl sort uniq cut tr column");
/** Files of `NAME=value` lines, from which the names can be cut. */
const assignmentFile =
  /(?:\/\.env(?:[._-][^/]*)?|\.env|\.envrc|\.vars|\.npmrc|\.pypirc|\/\.aws\/credentials)$/;

/** As `s/=.*$/=hidden/`, or with a group around the name. */
const dropsValue =
  /^s([/|#])(?:=\.[*+]\$?\1[^&\\/|#]*|\^?\\?\(\[(?:\w[\w-]*|\^#?=#?)\]\\?[*+]\\?\)=\.[*+]\$?\1\\1[^&\\/|#]*)\1[gp]?$/;

/** It says only whether, where or how often something occurs. */
function onlyCounts(invocation: Invocation): boolean {
  const { name } = invocation;
  if (name === "wc" || name === "cmp") return true;
  if (name === "jq")
    return /^keys(?:_unsorted)?(?:\[\])?$|^length$/.test(filterArguments(invocation)?.operands[0] ?? "");
  if (name === "diff") return new Parsed(invocation.words).has("q", "brief");
  if (name === "git")
    return (
      invocation.args.some((arg) => /^--(?:(?:short|num)?stat|name-only|name-status|quiet)$/.test(arg)) &&
      !invocation.args.some((arg) => /^(?:-[pu]|--patch)$/.test(arg))
    );
  const counting = [
    "q",
    "c",
    "l",
    "quiet",
    "silent",
    "count",
    "files",
    "files-with-matches",
    "files-without-match",
  ];
  // To ripgrep, `-L` means following links.
  return (
    searchers.has(name) && filterArguments(invocation)?.has(...counting, name === "rg" ? "l" : "L") === true
  );
}

/** It prints no more of a line than what stands before the first `=`. */
function keepsNames(invocation: Invocation): boolean {
  const { name, words } = invocation;
  if (name === "cut") {
    const parsed = new Parsed(words, valued("df", "delimiter fields"));
    const says = (letter: string, long: string): string => parsed.values(letter, long).join();
    return says("d", "delimiter") === "=" && says("f", "fields") === "1" && !parsed.has("complement");
  }
  const parsed = filterArguments(invocation);
  const programs = parsed?.values("e", "regexp", "expression") ?? [];
  const [program = "", ...others] = programs.length > 0 ? programs : (parsed?.operands.slice(0, 1) ?? []);
  if (!parsed || others.length > 0) return false;
  if (/awk$/.test(name))
    return parsed.values("F").join() === "=" && /^[^{}]*\{ *print \$1(?:,? *"[^"]*")?;? *\} *$/.test(program);
  if (/sed$/.test(name)) return dropsValue.test(program);
  return (
    parsed.has("o", "only-matching") &&
    /^\^(?:[\w*+]|\\[w+]|\[(?:[\w-]|\[:\w+:\])+\]|\[\^[#=]*=[#=]*\])+(?:=|\(\?==\))?$/.test(program)
  );
}

function isSearch(invocation: Invocation): boolean {
  const { name } = invocation;
  if (name === "git") return gitCall(invocation).subcommand === "diff";
  if (/^g?sed$/.test(name)) return /^\/[^/]*\/p$/.test(filterArguments(invocation)?.operands[0] ?? "");
  return name === "diff" || searchers.has(name);
}

/** Knows where the output of each command of a text goes. */
export class Pipelines {
  readonly #next = new Map<Invocation, Invocation[]>();
  readonly #captured = new Set<unknown>();

  constructor(invocations: readonly Invocation[]) {
    for (const invocation of invocations) {
      const { upstream, command } = invocation;
      for (const feeder of upstream)
        this.#next.set(feeder, [...(this.#next.get(feeder) ?? []).slice(-1), invocation]);
      const targets = command.redirections.map(({ target }) => target);
      const words = [
        command.program,
        ...invocation.words,
        ...command.assignments.map(({ value }) => value),
        ...targets,
      ];
      for (const word of words) {
        for (const { commands } of word?.substitutions ?? [])
          for (const inner of commands) this.#captured.add(inner);
      }
    }
  }

  *exposuresOf(invocation: Invocation): Iterable<Effect> {
    const paths = [
      ...reads(invocation),
      ...(invocation.name === "git" ? shownByGit(gitCall(invocation)) : []),
    ];
    for (const [, path = ""] of paths)
      yield ["Exposes", path, this.#exposure(invocation, assignmentFile.test(path))];
  }

  #exposure(first: Invocation, hasNames: boolean): Exposure {
    let how: Exposure = "printed";
    let stage = first;
    // Real pipelines are short, and a bound keeps a long one linear.
    for (let length = 0; length < 8; length++) {
      if (onlyCounts(stage) || (hasNames && keepsNames(stage))) return "names";
      if (isSearch(stage)) how = "matches";
      else if (!printers.has(stage.name)) break;
      const files = outputFiles(stage);
      if (files.length > 0) return files.every((file) => file === "/dev/null") ? "names" : "contents";
      const [next, another] = this.#next.get(stage) ?? [];
      if (!next) return this.#captured.has(stage.command) ? "contents" : how;
      if (another) break;
      stage = next;
    }
    return "contents";
  }
}
