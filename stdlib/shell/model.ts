// What a Bash text would run, as far as its syntax shows.

export interface Substitution {
  /** `$(` stands for backticks too. */
  readonly opener: "$(" | "<(" | ">(";
  /** Everything that runs inside it, at any depth. */
  readonly commands: readonly ShellCommand[];
}

export interface ShellWord {
  /** As written. */
  readonly text: string;
  /** With quotes and escapes resolved. Expansions, globs and braces stay as written. */
  readonly value: string;
  /** It holds a `$` or backtick expansion. */
  readonly expands: boolean;
  /** One of them comes after its last `/`. */
  readonly lastSegmentExpands: boolean;
  readonly substitutions: readonly Substitution[];
}

export interface ShellAssignment {
  readonly name: string;
  readonly value: ShellWord;
}

export interface ShellRedirection {
  readonly operator: ">" | ">>" | "<" | "<>" | "<&" | ">&" | ">|" | "&>" | "&>>" | "<<" | "<<-" | "<<<";
  /** The number or `{name}` before the operator. */
  readonly descriptor: number | string | undefined;
  /** A file or descriptor, or the text of a here-doc or here-string. */
  readonly target: ShellWord;
}

/** A subshell, whose `cd` ends with it, or a list joined by `&&`, which stops at a failure. */
export interface ShellScope {
  readonly kind: "subshell" | "chain";
  readonly outer: ShellScope | undefined;
}

export interface ShellCommand {
  /** The last path segment of `program` in lower case, or "" if there are only assignments and redirections. */
  readonly name: string;
  readonly program: ShellWord | undefined;
  /** A new array at each read. A wrapper's arguments include the command that it runs. */
  readonly args: readonly ShellWord[];
  /** Those before the program, those that `env` or `sudo` makes for it, or each turn of a `for` loop. */
  readonly assignments: readonly ShellAssignment[];
  /** Those of the groups, loops and parents around it, then its own. A new array at each read. */
  readonly redirections: readonly ShellRedirection[];
  /** Everything in the pipeline stage that feeds its standard input, if a pipe does. */
  readonly pipedFrom: readonly ShellCommand[] | undefined;
  /** The wrapper that runs it, or the command whose command string holds it. */
  readonly parent: ShellCommand | undefined;
  readonly scope: ShellScope | undefined;
}

/** The text itself, or a command string in it. */
export interface ShellSource {
  readonly text: string;
  /** 1 at each offset in a word or an expanding here-doc, so 0 in comments and quoted-delimiter here-docs. */
  readonly live: Uint8Array;
}

export interface ShellAnalysis {
  /** In the order written, except that a substitution comes before the command that holds it. */
  readonly commands: ShellCommand[];
  readonly sources: ShellSource[];
  /** Every unquoted stretch of a word. */
  readonly unquoted: string[];
  /** `$name`, `${…}` or a command substitution is expanded somewhere. */
  expandsNames: boolean;
  /** Some shell reads its script from a pipe. */
  pipesScript: boolean;
  /** The text is past a limit in budget.ts. The rest is then incomplete: anything may run. */
  unreadable: boolean;
}
