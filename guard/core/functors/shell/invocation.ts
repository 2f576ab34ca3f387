import type {
  ShellAssignment,
  ShellCommand,
  ShellRedirection,
  ShellWord,
} from "../../../../stdlib/shell/model.ts";
import { type Option, type OptionSyntax, readOptions } from "../../../../stdlib/shell/options.ts";
import type { Place } from "../toolset.ts";

/** A command with its words expanded as far as they can be, and the folder in which it runs. */
export interface Invocation extends Place {
  readonly command: ShellCommand;
  readonly name: string;
  readonly program: ShellWord | undefined;
  readonly words: readonly ShellWord[];
  /** The values of `words`. */
  readonly args: readonly string[];
  readonly assignments: readonly ShellAssignment[];
  /** Its own assignments, and those of the commands that run it. */
  readonly environment: readonly ShellAssignment[];
  readonly redirections: readonly ShellRedirection[];
  /** The stage of the pipeline that feeds it. */
  readonly upstream: readonly Invocation[];
  /** The folders in which it runs instead if a `cd` before it fails. */
  readonly otherCwds: readonly string[];
  readonly step: number;
  /** False where a variable names the program, or the command is text that is handed to a shell. */
  readonly isCertain: boolean;
  /** It is only spelt among the arguments of a program that the guard does not know. */
  readonly isSuspected: boolean;
}

export function names(list: string): ReadonlySet<string> {
  return new Set(list.match(/\S+/g));
}

/** The entries of a map that gives each name the same value. */
export function each<Value>(list: string, value: Value): [string, Value][] {
  return [...names(list)].map((name) => [name, value]);
}

export const declarers = names("export declare typeset local readonly");

/** The letters and the long options that take a value. */
export function valued(letters: string, long = ""): OptionSyntax {
  return { valued: letters, long: [...names(long)], exact: true };
}

/** The arguments of a program that takes options among its operands. */
export class Parsed {
  readonly options: Option[] = [];
  readonly operands: string[] = [];

  constructor(words: readonly ShellWord[], syntax: OptionSyntax = {}) {
    for (let at = 0; at < words.length; ) {
      const { options, end } = readOptions(words, at, syntax);
      for (const option of options) this.options.push(option);
      const isLast = words[end - 1]?.value === "--" && options.at(-1)?.end !== end;
      at = isLast ? words.length : end + 1;
      for (const { value } of words.slice(end, at)) this.operands.push(value);
    }
  }

  has(...wanted: string[]): boolean {
    return this.options.some(({ name }) => wanted.includes(name));
  }

  values(...wanted: string[]): string[] {
    return this.options.flatMap(({ name, value }) =>
      wanted.includes(name) && value !== undefined ? [value] : [],
    );
  }
}

export function inputRedirection({ redirections }: Invocation): ShellRedirection | undefined {
  return redirections.findLast(({ operator, descriptor }) => operator.startsWith("<") && !descriptor);
}

/** The files that take its standard output. */
export function outputFiles({ redirections }: Invocation): string[] {
  return redirections
    .filter(({ operator, descriptor = 1 }) => /^&?>[>|]?$/.test(operator) && descriptor === 1)
    .map(({ target }) => target.value);
}

/** The format of `printf` with each `%s` filled in once, and the arguments that are left. */
export function formatted([format = "", ...values]: readonly string[]): string[] {
  let used = 0;
  return [format.replace(/%s(?:\\n$)?/g, () => values[used++] ?? ""), ...values.slice(used)];
}

/** What it prints, if that is spelt out in the command. */
export function printedText(invocation: Invocation): string | undefined {
  const { name, args } = invocation;
  if (name === "echo" || name === "printf" || name === "write-output") {
    const words = (name === "printf" ? formatted(args) : args).filter((arg) => !/^-[neE]+$/.test(arg));
    return words.join(name === "printf" ? "\n" : " ").replaceAll("\\n", "\n");
  }
  return name === "cat" || name === "tee" ? inputText(invocation) : undefined;
}

/** Its standard input, if that is spelt out in the command. */
export function inputText(invocation: Invocation): string | undefined {
  const input = inputRedirection(invocation);
  if (input) return input.operator.startsWith("<<") ? input.target.value : undefined;
  const feeder = invocation.upstream.at(-1);
  // One stage back is enough, and keeps a long pipeline linear.
  return feeder && printedText({ ...feeder, upstream: [] });
}
