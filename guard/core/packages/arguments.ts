import type { ShellWord } from "../../../stdlib/shell/model.ts";
import { type Option, readOptions } from "../../../stdlib/shell/options.ts";
import { pathOf } from "../shell.ts";

/** The options that take a value, as a string of letters and a list of long names. */
export interface Syntax {
  readonly valued: string;
  readonly long: readonly string[];
}

/** What each subcommand does, from lists with commas. The empty subcommand is the manager's name alone. */
export function verbTable<Action extends string>(
  lists: Partial<Record<Action, string>>,
): Map<string, Action> {
  return new Map(
    (Object.entries(lists) as [Action, string][]).flatMap(([action, list]) =>
      list.split(",").map((verb): [string, Action] => [verb.trim().replace(/\s+/g, " "), action]),
    ),
  );
}

/** A manager's command is harmless only if it is known to be. */
export function unknownVerb(): Error {
  return new Error("the guard cannot tell what this command would install");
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
    const { options, end } = readOptions(this.#words, this.#at, { valued, long, exact: true });
    // A dash alone is an operand, unless it is an option's value.
    const isDash = ({ value }: ShellWord, at: number): boolean =>
      at >= this.#at && at < end && value === "-" && !options.some((option) => option.end === at + 1);
    const dash = this.#words.findIndex(isDash);
    const operand = dash < 0 ? end : dash;
    this.options.push(...options.filter((option) => option.end <= operand));
    this.#at = operand + 1;
    return this.#words[operand]?.value;
  }

  /** Reads the longest subcommand that `verbs` has, such as `audit fix`, or else one word. */
  verb(verbs: ReadonlyMap<string, unknown>, syntax: Syntax, verb = this.next(syntax) ?? ""): string {
    if (![...verbs.keys()].some((known) => known.startsWith(`${verb} `))) return verb;
    const [at, count] = [this.#at, this.options.length];
    const longer = this.verb(verbs, syntax, `${verb} ${this.next(syntax)}`);
    if (verbs.has(longer)) return longer;
    [this.#at, this.options.length] = [at, count];
    return verb;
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
