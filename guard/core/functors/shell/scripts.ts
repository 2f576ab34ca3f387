// Where a shell or an interpreter takes its program from.
import { isStandardInput, literalWord } from "../../../../stdlib/shell/command.ts";
import type { ShellWord } from "../../../../stdlib/shell/model.ts";
import { type OptionSyntax, readOptions } from "../../../../stdlib/shell/options.ts";
import { type Invocation, inputRedirection, inputText, names, valued } from "./invocation.ts";

export interface Script {
  readonly language: "shell" | "powershell" | "other";
  readonly from: "text" | "file" | "input";
  readonly words: readonly ShellWord[];
}

interface Interpreter {
  readonly name: RegExp;
  readonly syntax: OptionSyntax;
  /** The options whose value is the program. */
  readonly inline: string;
  /** The options after which it reads no program of the caller's. */
  readonly other?: string;
}

const interpreters: readonly Interpreter[] = [
  { name: /^(?:python|pypy)[\d.]*$|^py$/, syntax: valued("cmWX"), inline: "c", other: "m V" },
  {
    name: /^(?:node|nodejs|bun|tsx|ts-node)$/,
    syntax: valued("epr", "eval print require import loader input-type env-file"),
    inline: "e p eval print",
    other: "v c check test run",
  },
  { name: /^ruby[\d.]*$/, syntax: { ...valued("erIC"), optional: "iF" }, inline: "e", other: "v" },
  { name: /^perl[\d.]*$/, syntax: { ...valued("eEI"), optional: "iMmF" }, inline: "e E", other: "v" },
  { name: /^php[\d.]*$/, syntax: valued("rdcS"), inline: "r", other: "v S m i" },
  {
    name: /^(?:lua[\d.]*|luajit|rscript|julia|osascript|tclsh)$/,
    syntax: valued("el"),
    inline: "e",
    other: "v",
  },
];
export const shells = names("sh bash zsh dash ksh fish ash mksh csh tcsh");

function operandScript(language: Script["language"], word: ShellWord | undefined): Script {
  return word && !isStandardInput(word)
    ? { language, from: "file", words: [word] }
    : { language, from: "input", words: [] };
}

function shellScript({ words, args }: Invocation): Script | undefined {
  const { options, end } = readOptions(words, 0, valued("oO", "rcfile init-file"));
  const has = (...wanted: string[]): boolean => options.some(({ name }) => wanted.includes(name));
  if (has("version", "help", "n")) return undefined;
  if (has("c")) return { language: "shell", from: "text", words: words.slice(end, end + 1) };
  return operandScript("shell", has("s") || args[0] === "-" ? undefined : words[end]);
}

function interpreterScript(
  { name: program, words, args }: Invocation,
  interpreter: Interpreter,
): Script | undefined {
  // What follows the mark of standard input is the script's own, as in `python3 - --version 2`.
  const mark = args.findIndex((arg) => arg === "-" || (arg === "--" && program.startsWith("php")));
  const own = mark < 0 ? words : words.slice(0, mark);
  const { options, end } = readOptions(own, 0, interpreter.syntax);
  const inline = options.filter(({ name }) => names(interpreter.inline).has(name));
  const texts = inline.flatMap(({ value = "", end: after }) => {
    // In `node -pe CODE` the code is the next word.
    const word = value === "e" ? words[after] : words[after - 1];
    return word ? [value === "e" ? word : { ...word, value }] : [];
  });
  if (texts.length > 0) return { language: "other", from: "text", words: texts };
  if (options.some(({ name }) => names(`${interpreter.other} version help`).has(name))) return undefined;
  return operandScript("other", own[end]);
}

function writtenScript(invocation: Invocation): Script | undefined {
  const { name, words, args } = invocation;
  if (shells.has(name)) return shellScript(invocation);
  if (name === "eval") return { language: "shell", from: "text", words };
  if (name === "source" || name === ".") return operandScript("shell", words[0]);
  if (
    name === "su" ||
    (name === "sudo" && args.length > 0 && args.every((arg) => /^-[a-zA-Z]*[is]$/.test(arg)))
  ) {
    const at = args.indexOf("-c");
    return at < 0
      ? operandScript("shell", undefined)
      : { language: "shell", from: "text", words: words.slice(at + 1, at + 2) };
  }
  if (/^(?:iex|invoke-expression|pwsh|powershell|cmd)$/.test(name)) {
    const flag = args.findIndex((arg) => /^[-/](?:c|k|command|f|file)$/i.test(arg));
    const rest = words.slice(flag + 1).filter(({ value }) => flag >= 0 || !value.startsWith("-"));
    if (rest.length === 0 || rest[0]?.value === "-") return operandScript("powershell", undefined);
    return { language: "powershell", from: /^-f/i.test(args[flag] ?? "") ? "file" : "text", words: rest };
  }
  if (name === "deno" && (args[0] === "eval" || args[0] === "run")) {
    const word = words.slice(1).find(({ value }) => !value.startsWith("-"));
    return args[0] === "eval"
      ? { language: "other", from: "text", words: word ? [word] : [] }
      : operandScript("other", word);
  }
  const interpreter = interpreters.find((known) => known.name.test(name));
  return interpreter && interpreterScript(invocation, interpreter);
}

/** A script on standard input is traced to its file or here-doc. */
export function scriptOf(invocation: Invocation): Script | undefined {
  const script = writtenScript(invocation);
  const input = script?.from === "input" ? inputRedirection(invocation) : undefined;
  if (!script || !input || input.operator === "<&") return script;
  return input.operator.startsWith("<<")
    ? { ...script, from: "text", words: [input.target] }
    : { ...script, words: [input.target] };
}

/** The script itself, if the command spells it out. */
export function scriptText(invocation: Invocation, script: Script): string | undefined {
  const piped = script.from === "input" ? inputText(invocation) : undefined;
  const words =
    script.from === "text" ? script.words : piped === undefined ? undefined : [literalWord(piped)];
  return words?.map(({ value }) => value).join(script.language === "other" ? "\n" : " ");
}
