import { foldCase } from "../text/fold.ts";
import type { SimpleCommand } from "./command.ts";
import type { ShellCommand, ShellWord } from "./model.ts";
import { valuedBeforeSubcommand } from "./syntaxes.ts";

export interface Subcommand {
  /** In lower case: the word itself, then what each git alias makes of it. */
  readonly names: readonly string[];
  /** Its index in the command's `args`. */
  readonly index: number;
  /** The text after `!`, if it ends at a shell alias. */
  readonly script?: string;
}

function resolve(word: ShellWord, index: number, aliases: ReadonlyMap<string, string>): Subcommand {
  const names = new Set([foldCase(word.value)]);
  // Iterating a set reaches what is added meanwhile, and a cycle adds nothing.
  for (const name of names) {
    const meaning = aliases.get(name);
    if (meaning?.startsWith("!")) return { names: [...names], index, script: meaning.slice(1) };
    const [first] = meaning?.match(/\S+/) ?? [];
    if (first !== undefined) names.add(foldCase(first.replace(/["'\\]/g, "")));
  }
  return { names: [...names], index };
}

/** The command's first argument that is no option. */
export function subcommandOf(command: ShellCommand): Subcommand | undefined {
  // `args` would copy the rest of a chain of wrappers for each of them.
  const { words, start } = command as SimpleCommand;
  const valued = valuedBeforeSubcommand.get(command.name);
  const aliases = new Map<string, string>();
  for (let at = start + 1, word = words[at]; word; word = words[++at]) {
    if (!word.value.startsWith("-")) return resolve(word, at - start - 1, aliases);
    if (!valued?.includes(word.value)) continue;
    const setting = words[++at]?.value ?? "";
    const alias = command.name === "git" && word.value === "-c" && /^alias\.([^=]+)=/i.exec(setting);
    if (alias) aliases.set(foldCase(alias[1] ?? ""), setting.slice(alias[0].length));
  }
  return undefined;
}
