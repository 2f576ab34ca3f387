// Where the commands of a shell text run, and how to run a program of our own to learn a fact.
import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { analyseShell } from "../stdlib/shell/analyse.ts";
import type { ShellCommand, ShellWord } from "../stdlib/shell/model.ts";
import type { Place } from "./graph/calls.ts";
import { expandHome } from "./paths.ts";
import type { Environment } from "./protocol.ts";

export interface PlacedCommand {
  readonly command: ShellCommand;
  /** `undefined` after a `cd` to somewhere that only running the text would tell. */
  readonly cwd: string | undefined;
  /** The variables that the text sets for it. */
  readonly variables: Environment;
}

export function expands(text: string): boolean {
  return /[$`]/.test(text);
}

/** The absolute path that a word names, unless it depends on a variable or an unknown directory. */
export function pathOf(word: string, cwd: string | undefined, home: string): string | undefined {
  const path = expandHome(word.replace(/^\$(HOME|\{HOME\})(?=\/|$)/, "~"), home);
  return expands(path) || (cwd === undefined && !path.startsWith("/"))
    ? undefined
    : resolve(cwd ?? "/", path);
}

export function valuesOf(words: readonly ShellWord[]): string[] {
  return words.map(({ value }) => value);
}

function variablesOf(command: ShellCommand): [string, string][] {
  const chain: ShellCommand[] = [];
  for (let link: ShellCommand | undefined = command; link && chain.length < 32; link = link.parent)
    chain.unshift(link);
  return chain.flatMap(({ assignments }) =>
    assignments.map(({ name, value }): [string, string] => [name, value.value]),
  );
}

/** The commands in order, as if each `cd` held for the rest of the text. */
export function placedCommands(text: string, { cwd: start, home }: Place): PlacedCommand[] {
  let cwd: string | undefined = start;
  let previous: string | undefined;
  const pushed: (string | undefined)[] = [];
  let exported: Environment = {};
  return analyseShell(text).commands.map((command) => {
    const own = variablesOf(command);
    const placed = {
      command,
      cwd,
      variables: own.length > 0 ? { ...exported, ...Object.fromEntries(own) } : exported,
    };
    if (command.name === "export") {
      const pairs = valuesOf(command.args).map((word) => /^(\w+)=(.*)$/s.exec(word)?.slice(1) ?? []);
      exported = { ...exported, ...Object.fromEntries(pairs.filter((pair) => pair.length > 0)) };
    } else if (command.name === "popd") cwd = pushed.pop();
    else if (command.name === "cd" || command.name === "pushd") {
      const [target = "~"] = valuesOf(command.args).filter((word) => !/^-./.test(word));
      if (command.name === "pushd") pushed.push(cwd);
      [previous, cwd] = [cwd, target === "-" ? previous : pathOf(target, cwd, home)];
    }
    return placed;
  });
}

export interface RunOptions {
  readonly cwd: string;
  readonly env: Environment;
  readonly signal: AbortSignal;
}

/** A program's standard output. Rejects with an error whose message is its standard error. */
export function run(program: string, args: readonly string[], options: RunOptions): Promise<string> {
  return new Promise((succeed, fail) => {
    const settings = { ...options, killSignal: "SIGKILL", maxBuffer: 2 ** 26 } as const;
    const child = execFile(program, args, settings, (error, output, errors) => {
      if (!error) succeed(output);
      else if (options.signal.aborted) fail(new Error(`${program} did not finish in time`));
      else
        fail(
          new Error(
            errors.trim() || (error.code === "ENOENT" ? `${program} is not installed` : error.message),
          ),
        );
    });
    child.stdin?.end();
  });
}
