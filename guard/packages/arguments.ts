import type { ShellWord } from "../../stdlib/shell/model.ts";
import { type Option, readOptions } from "../../stdlib/shell/options.ts";
import { pathOf, valuesOf } from "../shell.ts";

/** The options that take a value, as a string of letters and a list of long names. */
export interface Syntax {
  readonly valued: string;
  readonly long: readonly string[];
}

/** A package manager's command line, read a subcommand at a time. */
export class Arguments {
  readonly options: Option[] = [];
  readonly #words: readonly ShellWord[];
  #at = 0;

  constructor(words: readonly ShellWord[]) {
    this.#words = words;
  }

  /** Reads options up to the next operand, and returns that. */
  next({ valued, long }: Syntax): string | undefined {
    // Naming every long option as a flag turns abbreviations off: `--pre` is not `--prefix`.
    const flags = valuesOf(this.#words).flatMap((word) => /^--([^=]+)/.exec(word)?.[1] ?? []);
    const { options, end } = readOptions(this.#words, this.#at, { valued, long, flags });
    this.options.push(...options);
    this.#at = end + 1;
    return this.#words[end]?.value;
  }

  /** All remaining operands. */
  rest(syntax: Syntax): string[] {
    const operands: string[] = [];
    for (let word = this.next(syntax); word !== undefined; word = this.next(syntax)) operands.push(word);
    return operands;
  }

  has(...names: string[]): boolean {
    return this.options.some(({ name, value }) => names.includes(name) && value !== "false");
  }

  values(...names: string[]): string[] {
    return this.options.flatMap(({ name, value }) => (names.includes(name) && value ? [value] : []));
  }

  /** The directory that one of these options names, or else `cwd`. */
  directory(names: readonly string[], cwd: string | undefined, home: string): string | undefined {
    return this.values(...names).reduce((from: string | undefined, to) => pathOf(to, from, home), cwd);
  }
}
