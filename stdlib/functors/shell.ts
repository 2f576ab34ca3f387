// For a command that cannot be read, each functor gives its highest answer unless the text rules that out.
import { analyseShell } from "../shell/analyse.ts";
import type { ShellCommand, ShellSource } from "../shell/model.ts";
import { subcommandOf } from "../shell/subcommand.ts";
import { foldCase } from "../text/fold.ts";
import { includes } from "../text/includes.ts";
import { blank, selector } from "../unicode/classes.ts";

const blankOrSelector = new RegExp(`[${blank}${selector}]`, "u");

/** `$'…'` escapes can spell anything, and quoting can split even the `$'`. */
function maySpellAnything(text: string): boolean {
  return text.includes("$") && text.includes("'") && text.includes("\\");
}

function maySpell(text: string, word: string): boolean {
  const bare = (spelt: string): string => foldCase(spelt).replace(/["'\\$\n]/g, "");
  return maySpellAnything(text) || includes(bare(text), bare(word));
}

function runs(
  text: string,
  program: string,
  accepts: (command: ShellCommand) => boolean = () => true,
): boolean {
  const name = foldCase(program);
  return (
    name !== "" && analyseShell(text).commands.some((command) => command.name === name && accepts(command))
  );
}

function mayRunUnread(text: string, ...words: string[]): boolean {
  return analyseShell(text).unreadable && words.every((word) => word !== "" && maySpell(text, word));
}

function appearsIn({ text, live }: ShellSource, word: string, onlyLive: boolean): boolean {
  const folded = foldCase(text);
  for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + 1)) {
    const neighbours = folded.charAt(at - 1) + folded.charAt(at + word.length);
    if (!/\w/.test(neighbours) && (!onlyLive || live[at] === 1)) return true;
  }
  return false;
}

function isRecursiveAndForced({ args }: ShellCommand): boolean {
  let isRecursive = false;
  let isForced = false;
  for (const { value } of args) {
    if (value === "--") break;
    if (!value.startsWith("-")) continue;
    const option = foldCase(value);
    const isLong = option.startsWith("--");
    isRecursive ||= isLong ? "--recursive".startsWith(option) : option.includes("r");
    isForced ||= isLong ? "--force".startsWith(option) : option.includes("f");
  }
  return isRecursive && isForced;
}

export function cmdInvokes(text: string, program: string): number {
  return runs(text, program) || mayRunUnread(text, program) ? 1 : 0;
}

export function cmdRunsSub(text: string, program: string, subcommand: string): number {
  const wanted = foldCase(subcommand);
  const hasSubcommand = (command: ShellCommand): boolean =>
    subcommandOf(command)?.names.includes(wanted) ?? false;
  return runs(text, program, hasSubcommand) || mayRunUnread(text, program, subcommand) ? 1 : 0;
}

/** 2 if the program runs, 1 if it is named where an expansion or a piped script could run it, otherwise 0. */
export function cmdEgressClass(text: string, program: string): number {
  if (cmdInvokes(text, program) === 1) return 2;
  const { commands, sources, expandsNames, pipesScript } = analyseShell(text);
  const isIndirect = pipesScript || commands.some((command) => command.program?.lastSegmentExpands);
  if (program === "" || !(isIndirect || expandsNames)) return 0;
  return sources.some((source) => appearsIn(source, foldCase(program), !isIndirect)) ? 1 : 0;
}

export function dangerousRm(text: string): number {
  return runs(text, "rm", isRecursiveAndForced) || mayRunUnread(text, "rm") ? 1 : 0;
}

export function cmdHiddenInCode(text: string): number {
  if (!blankOrSelector.test(text) && !maySpellAnything(text)) return 0;
  const { commands, unquoted, unreadable } = analyseShell(text);
  const isHidden = (part: string): boolean => blankOrSelector.test(part);
  return unreadable || unquoted.some(isHidden) || commands.some(({ name }) => isHidden(name)) ? 1 : 0;
}
