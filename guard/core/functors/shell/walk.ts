// Goes through a text's commands in order, carrying its variables, its folder and the files that it writes.
import { analyseShell } from "../../../../stdlib/shell/analyse.ts";
import type { Budget } from "../../../../stdlib/shell/budget.ts";
import { literalWord } from "../../../../stdlib/shell/command.ts";
import type { ShellAssignment, ShellCommand, ShellWord } from "../../../../stdlib/shell/model.ts";
import { absolutePath } from "../paths.ts";
import type { Place } from "../toolset.ts";
import { Folders, type Move } from "./folders.ts";
import { withInput } from "./found.ts";
import { furtherTexts } from "./further.ts";
import { declarers, type Invocation, inputText, names, outputFiles, printedText } from "./invocation.ts";
import { Variables } from "./variables.ts";

const mostCommands = 20_000;
const inputRunners = names("find xargs parallel");

interface Origin {
  readonly move: Move;
  readonly isCertain: boolean;
  readonly isSuspected: boolean;
  readonly otherCwds: readonly string[];
  /** The invocation whose place the text takes. */
  readonly replaced?: Invocation;
}

function declared(words: readonly ShellWord[]): ShellAssignment[] {
  return words.flatMap((word) => {
    const [prefix, name] = /^(\w+)\+?=/.exec(word.value) ?? [];
    return prefix && name ? [{ name, value: { ...word, value: word.value.slice(prefix.length) } }] : [];
  });
}

export class Walk {
  readonly invocations: Invocation[] = [];
  readonly #start: Place;
  readonly #budget: Budget;
  readonly #variables: Variables;
  readonly #files = new Map<string, string>();

  /** Throws a `RangeError` if the text cannot be read within the budget. */
  constructor(text: string, { cwd, home, toolsets }: Place, budget: Budget) {
    this.#start = { cwd, home, toolsets };
    this.#budget = budget;
    this.#variables = new Variables(budget);
    this.#read(text, { move: { cwd }, isCertain: true, isSuspected: false, otherCwds: [] });
  }

  #read(text: string, origin: Origin): void {
    this.#budget.spend(text.length);
    this.#budget.descend();
    const { commands, unreadable } = analyseShell(text);
    if (unreadable || this.invocations.length + commands.length > mostCommands) {
      throw new RangeError("the command is past the reader's limits");
    }
    const folders = new Folders({ cwd: origin.move.cwd }, this.#budget);
    const seen = new Map<ShellCommand | undefined, Invocation>();
    for (const command of commands) {
      const { move, otherCwds } = folders.at(command.scope);
      const invocation = this.#invoke(
        command,
        { ...origin, move, otherCwds: [...origin.otherCwds, ...otherCwds] },
        seen,
      );
      seen.set(command, invocation);
      this.invocations.push(invocation);
      folders.follow(invocation, move);
      this.#remember(invocation);
      for (const { text: further, isCertain, isSuspected, standsIn } of this.#further(invocation)) {
        const replaced = standsIn ? invocation : undefined;
        this.#read(further, {
          move,
          otherCwds: invocation.otherCwds,
          isCertain: origin.isCertain && isCertain,
          isSuspected: origin.isSuspected || isSuspected === true,
          replaced,
        });
      }
    }
    this.#budget.ascend();
  }

  #invoke(
    command: ShellCommand,
    origin: Origin,
    seen: ReadonlyMap<ShellCommand | undefined, Invocation>,
  ): Invocation {
    const { replaced, isCertain, isSuspected, otherCwds } = origin;
    const place = { ...this.#start, cwd: origin.move.cwd };
    const keepsWhole = declarers.has(command.name);
    let words: readonly ShellWord[] = command.args.flatMap((word) =>
      keepsWhole ? this.#variables.alternatives(word, place) : this.#variables.expand(word, place),
    );
    const runner = this.#inputRunner(command, seen);
    if (runner) words = withInput(words, runner);
    const redirections = command.redirections.flatMap((redirection) => {
      const targets = this.#variables.alternatives(redirection.target, place);
      return targets.map((target) => ({ ...redirection, target }));
    });
    const upstream =
      command.pipedFrom?.flatMap((feeder) => seen.get(feeder) ?? []) ?? replaced?.upstream ?? [];
    const size = [...words, ...redirections.map(({ target }) => target)].reduce(
      (sum, { value }) => sum + value.length + 1,
      0,
    );
    const assignments = keepsWhole
      ? declared(words)
      : command.assignments.flatMap(({ name, value }) =>
          this.#variables.alternatives(value, place).map((made) => ({ name, value: made })),
        );
    const runBy = command.program ? (seen.get(command.parent) ?? replaced) : undefined;
    const environment = [...(runBy?.environment ?? []), ...assignments];
    this.#budget.spend(size + upstream.length + environment.length + otherCwds.length * words.length);
    return {
      ...place,
      command,
      name: command.name.replace(/\.exe$/, ""),
      program: command.program && this.#variables.alternatives(command.program, place).at(-1),
      words,
      args: words.map(({ value }) => value),
      assignments,
      environment,
      redirections: [...(replaced?.redirections ?? []), ...redirections],
      upstream,
      otherCwds,
      // A suspicion has a step of its own, so that it softens the verdict on nothing else.
      step: (isSuspected ? undefined : (upstream.at(-1)?.step ?? replaced?.step)) ?? this.invocations.length,
      isCertain,
      isSuspected,
    };
  }

  /** The `find` or `xargs` that runs the command, through any wrappers. */
  #inputRunner(
    command: ShellCommand,
    seen: ReadonlyMap<ShellCommand | undefined, Invocation>,
  ): Invocation | undefined {
    for (let { parent } = command; parent; parent = parent.parent) {
      const { args } = parent;
      this.#budget.spend(args.length);
      if (parent.name !== "parallel" && !args.some((word) => word === command.program)) return undefined;
      if (inputRunners.has(parent.name)) return seen.get(parent);
    }
    return undefined;
  }

  #remember(invocation: Invocation): void {
    const { name, args, assignments } = invocation;
    if (name === "" || declarers.has(name)) {
      for (const assignment of assignments) {
        for (const value of this.#variables.expand({ ...assignment.value, expands: false }, invocation)) {
          this.#variables.add(assignment.name, value);
        }
      }
    } else if (name === "read") for (const arg of args) this.#variables.add(arg, literalWord("$INPUT"));
    const text = name === "tee" ? inputText(invocation) : printedText(invocation);
    if (text === undefined) return;
    for (const file of name === "tee" ? args : outputFiles(invocation)) {
      this.#budget.spend(text.length);
      this.#files.set(absolutePath(file, invocation), text);
    }
  }

  #further(invocation: Invocation): ReturnType<typeof furtherTexts> {
    const { program, args } = invocation.command;
    if (!program || !(program.lastSegmentExpands || /^\{.*,/.test(program.text)))
      return furtherTexts(invocation, this.#files);
    const meanings = program.expands
      ? this.#variables.alternatives(program, invocation).map(({ value }) => value)
      : [
          this.#variables
            .expand(program, invocation)
            .map(({ value }) => value)
            .join(" "),
        ];
    return meanings
      .map((value) => value.replace(/^(?:\$\(|`)(?:which|command -v|echo) ([\w./-]+)[)`]$/, "$1"))
      .filter((value) => /^[^\s$`{]+(?:\s|$)/.test(value))
      .map((value) => ({
        text: [value, ...args.map(({ text }) => text)].join(" "),
        isCertain: false,
        standsIn: true,
      }));
  }
}
