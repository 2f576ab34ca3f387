// Reads a program's options as `getopt_long` does.
import type { ShellWord } from "./model.ts";

export interface OptionSyntax {
  /** The letters that take a value, attached or as the next word. */
  readonly valued?: string;
  /** The letters that take a value only when it is attached. */
  readonly optional?: string;
  /** The long options that take a value, after `=` or as the next word. They may be abbreviated. */
  readonly long?: readonly string[];
  /** The long options without a value that would pass for an abbreviation of one of `long`. */
  readonly flags?: readonly string[];
  /** No long option is taken for an abbreviation. */
  readonly exact?: boolean;
}

export interface Option {
  /** A letter, or a long name without its dashes. */
  readonly name: string;
  readonly value?: string;
  /** The index of the word after the option and its value. */
  readonly end: number;
}

export interface Options {
  readonly options: readonly Option[];
  /** The index of the first operand. */
  readonly end: number;
}

function longOption(word: string, next: string | undefined, at: number, syntax: OptionSyntax): Option {
  const equals = word.indexOf("=");
  const written = word.slice(2, equals < 0 ? undefined : equals);
  const isWhole = syntax.exact || syntax.flags?.includes(written) || syntax.long?.includes(written);
  const name = isWhole ? written : (syntax.long?.find((known) => known.startsWith(written)) ?? written);
  if (equals >= 0) return { name, value: word.slice(equals + 1), end: at + 1 };
  return syntax.long?.includes(name) ? { name, value: next, end: at + 2 } : { name, end: at + 1 };
}

function* bundle(word: string, next: string | undefined, at: number, syntax: OptionSyntax): Iterable<Option> {
  for (let offset = 1; offset < word.length; offset++) {
    const name = word.charAt(offset);
    const isValued = syntax.valued?.includes(name);
    if (isValued || syntax.optional?.includes(name)) {
      const attached = word.slice(offset + 1);
      yield isValued && attached === ""
        ? { name, value: next, end: at + 2 }
        : { name, value: attached, end: at + 1 };
      return;
    }
    yield { name, end: at + 1 };
  }
}

/** Reads from `words[start]` to the first operand, or past `--`. */
export function readOptions(words: readonly ShellWord[], start: number, syntax: OptionSyntax): Options {
  const options: Option[] = [];
  let at = start;
  for (let word = words[at]?.value; word?.startsWith("-"); word = words[at]?.value) {
    if (word === "--") return { options, end: at + 1 };
    const next = words[at + 1]?.value;
    if (word.startsWith("--")) options.push(longOption(word, next, at, syntax));
    else for (const option of bundle(word, next, at, syntax)) options.push(option);
    at = Math.max(at + 1, options.at(-1)?.end ?? 0);
  }
  return { options, end: at };
}

/** For a program that takes its options among its operands. */
export function readAllOptions(words: readonly ShellWord[], start: number, syntax: OptionSyntax): Option[] {
  const all: Option[] = [];
  for (let at = start; at < words.length; ) {
    const { options, end } = readOptions(words, at, syntax);
    for (const option of options) all.push(option);
    at = Math.max(end, at + 1);
  }
  return all;
}
