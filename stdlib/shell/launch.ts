// Follows a simple command through its wrappers and command strings.
import type { Budget } from "./budget.ts";
import { SimpleCommand, type Surroundings, scopeIn } from "./command.ts";
import { type Launch, launchesOf } from "./launchers.ts";
import type { ShellAnalysis, ShellWord } from "./model.ts";

export interface Reading {
  readonly analysis: ShellAnalysis;
  readonly budget: Budget;
  readText(text: string, around: Surroundings): void;
}

const staysInShell = new Set(["builtin", "command", "eval", "time"]);
const plainWord = /^[\w./:@%+,=-]+$/;
/** What means more than a program's name at the start of a command. */
const syntaxWord =
  /=|^(?:if|then|elif|else|fi|for|in|do|done|while|until|case|esac|select|function|coproc|time)$/;

/** The index after the last word that a second reading could change. */
function plainFrom(words: readonly ShellWord[]): number {
  return words.findLastIndex(({ value }) => !plainWord.test(value)) + 1;
}

function surroundingsInside(command: SimpleCommand): Surroundings {
  const { around } = command;
  // These two turn their input into arguments, and do not pass it on.
  const takesInput = command.name === "xargs" || command.name === "parallel";
  const scope = staysInShell.has(command.name) ? around.scope : scopeIn(around, "subshell");
  return { ...(takesInput ? { redirected: around.redirected } : around), parent: command, scope };
}

function readInput(reading: Reading, around: Surroundings): void {
  if (around.pipedFrom) reading.analysis.pipesScript = true;
  for (const { value } of around.hereTexts ?? []) {
    reading.readText(value, { parent: around.parent, scope: around.scope, redirected: around.redirected });
  }
}

/** Adds `first` and all that it runs. A loop, since a chain of wrappers can be as long as the text. */
export function launch(reading: Reading, first: SimpleCommand): void {
  let plain: Map<readonly ShellWord[], number> | undefined;
  const pending = [first];

  /** Plain words read the same when joined, which spares `eval eval eval …` a parse for each. */
  function readsTheSame(words: readonly ShellWord[], start: number): boolean {
    plain ??= new Map();
    const from = plain.get(words) ?? plainFrom(words);
    plain.set(words, from);
    return start >= from && !syntaxWord.test(words[start]?.value ?? "");
  }

  function follow(command: SimpleCommand, next: Launch): void {
    const around = surroundingsInside(command);
    if (next.kind === "string") reading.readText(next.text, around);
    else if (next.kind === "input") readInput(reading, around);
    else if (next.kind === "command" || next.kind === "joined") {
      if (next.end !== undefined) reading.budget.spend(next.end - next.start);
      const words = next.end === undefined ? command.words : command.words.slice(next.start, next.end);
      const start = next.end === undefined ? next.start : 0;
      if (start >= words.length) return;
      if (next.kind === "command")
        pending.push(new SimpleCommand(words, start, next.assignments ?? [], around));
      else if (readsTheSame(words, start)) pending.push(new SimpleCommand(words, start, [], around));
      else
        reading.readText(
          words
            .slice(start)
            .map(({ value }) => value)
            .join(" "),
          around,
        );
    } else reading.analysis.pipesScript = true;
  }

  for (const command of pending) {
    reading.budget.spend(1);
    reading.analysis.commands.push(command);
    for (const next of launchesOf(command)) follow(command, next);
  }
}
