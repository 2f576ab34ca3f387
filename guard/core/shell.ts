// Where the commands of a shell text run, and how to run a program of our own to learn a fact.
import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { Budget } from "../../stdlib/shell/budget.ts";
import type { ShellWord } from "../../stdlib/shell/model.ts";
import type { Invocation } from "./functors/shell/invocation.ts";
import { Walk } from "./functors/shell/walk.ts";
import type { Place } from "./functors/toolset.ts";
import { expandHome } from "./paths.ts";
import type { Environment } from "./protocol.ts";

export interface PlacedCommand {
  readonly command: Invocation;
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
  const path = expandHome(word, home);
  return expands(path) || (cwd === undefined && !path.startsWith("/"))
    ? undefined
    : resolve(cwd ?? "/", path);
}

export function valuesOf(words: readonly ShellWord[]): string[] {
  return words.map(({ value }) => value);
}

function invocationsIn(text: string, place: Place): Invocation[] {
  try {
    return new Walk(text, place, new Budget(text)).invocations;
  } catch (error) {
    // The policy denies a text that cannot be read.
    if (error instanceof RangeError) return [];
    throw error;
  }
}

/** The commands in order, as the policy's functors read them. */
export function placedCommands(text: string, place: Place): PlacedCommand[] {
  const placed = new Map<unknown, PlacedCommand>();
  let exported: Environment = {};
  return invocationsIn(text, place).map((command) => {
    const own = Object.fromEntries(command.assignments.map(({ name, value }) => [name, value.value]));
    const inherited = placed.get(command.command.parent)?.variables ?? exported;
    const variables = command.assignments.length > 0 ? { ...inherited, ...own } : inherited;
    if (command.name === "export") exported = variables;
    const result = { command, cwd: expands(command.cwd) ? undefined : command.cwd, variables };
    placed.set(command.command, result);
    return result;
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
