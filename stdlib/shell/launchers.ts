// The programs that run other commands, and where each finds them among its arguments.
import { isStandardInput, pipeBehind, type SimpleCommand } from "./command.ts";
import type { ShellAssignment, ShellWord } from "./model.ts";
import { type Option, type Options, readAllOptions, readOptions } from "./options.ts";
import { subcommandOf } from "./subcommand.ts";
import { optionSyntaxes, valuedFindPrimary } from "./syntaxes.ts";

/** Indexes are into the launcher's `words`. */
export type Launch =
  | {
      readonly kind: "command";
      readonly start: number;
      readonly end?: number;
      readonly assignments?: readonly ShellAssignment[];
    }
  /** These words, joined by spaces, are a command string. */
  | { readonly kind: "joined"; readonly start: number; readonly end?: number }
  | { readonly kind: "string"; readonly text: string }
  /** A shell reads its script from standard input, or from `<(…)`. */
  | { readonly kind: "input" | "pipe" };

type Launcher = (command: SimpleCommand) => Launch[];

const architecture =
  /^(?:linux\d\d|uname26|i\d86|athlon|x86|amd|arm|aarch|ppc|s390|sparc|mips|ia64|alpha|parisc|riscv|loong)/;

function optionsOf(command: SimpleCommand, start = command.start + 1): Options {
  return readOptions(command.words, start, optionSyntaxes.get(command.name) ?? {});
}

/** Options may stand on both sides of the operand. */
function optionsAroundOperand(command: SimpleCommand): Options {
  const before = optionsOf(command);
  const after = optionsOf(command, before.end + 1);
  return { options: [...before.options, ...after.options], end: after.end };
}

function stringsIn(options: readonly Option[], ...names: string[]): Launch[] {
  return options.flatMap(({ name, value }) =>
    names.includes(name) && value ? [{ kind: "string", text: value }] : [],
  );
}

/** A command string that is handed further arguments. */
function withArguments(text: string, args: readonly ShellWord[]): Launch {
  return { kind: "string", text: [text, ...args.map((word) => word.text)].join(" ") };
}

function wrapper(command: SimpleCommand): Launch[] {
  return [{ kind: "command", start: optionsOf(command).end }];
}

function wrapperWithOperand(command: SimpleCommand): Launch[] {
  const { options, end } = optionsAroundOperand(command);
  const strings = command.name === "flock" ? stringsIn(options, "c", "command") : [];
  return strings.length > 0 ? strings : [{ kind: "command", start: end }];
}

/** `setarch -R program` leaves the architecture out. */
function setarch(command: SimpleCommand): Launch[] {
  const { options, end } = optionsOf(command);
  const operand = command.words[end];
  const isProgram = options.length > 0 && !operand?.expands && !architecture.test(operand?.value ?? "");
  return isProgram ? wrapper(command) : wrapperWithOperand(command);
}

function commandBuiltin(command: SimpleCommand): Launch[] {
  return optionsOf(command).options.some(({ name }) => name === "v" || name === "V") ? [] : wrapper(command);
}

function wrapperWithAssignments(command: SimpleCommand): Launch[] {
  const assignments: ShellAssignment[] = [];
  for (let at = command.start + 1; ; at++) {
    const { options, end } = optionsOf(command, at);
    const split =
      command.name === "env" && options.find(({ name }) => name === "S" || name === "split-string");
    if (split) {
      // The string may go on with options of `env` itself.
      const text = (split.value ?? "").replace(/^\s*-/, "env -");
      return [withArguments(text, command.words.slice(split.end))];
    }
    at = end;
    const word = command.words[at];
    const equals = word?.value.indexOf("=") ?? -1;
    if (!word || equals < 0) return [{ kind: "command", start: at, assignments }];
    assignments.push({
      name: word.value.slice(0, equals),
      value: { ...word, value: word.value.slice(equals + 1) },
    });
  }
}

function find({ words, start }: SimpleCommand): Launch[] {
  const launches: Launch[] = [];
  const endsCommand = (at: number): boolean =>
    words[at]?.value === ";" || (words[at]?.value === "+" && words[at - 1]?.value === "{}");
  for (let at = start + 1; at < words.length; at++) {
    const primary = words[at]?.value ?? "";
    if (valuedFindPrimary.test(primary)) at++;
    else if (primary === "-fprintf") at += 2;
    else if (/^-(?:exec|ok)(?:dir)?$/.test(primary)) {
      const first = ++at;
      while (at < words.length && !endsCommand(at)) at++;
      launches.push({ kind: "command", start: first, end: at });
    }
  }
  return launches;
}

function scriptFile(file: ShellWord | undefined): Launch[] {
  if (file === undefined || isStandardInput(file)) return [{ kind: "input" }];
  return pipeBehind(file) ? [{ kind: "pipe" }] : [];
}

/** Unlike `getopt`, `-c` is a flag whose string is the first operand, and `-o` never has its value attached. */
function bourneShell({ words, start }: SimpleCommand): Launch[] {
  let letters = "";
  let at = start + 1;
  for (let word = words[at]?.value; word !== undefined && /^[-+]/.test(word); word = words[at]?.value) {
    at++;
    if (word === "-" || word === "--") break;
    if (/^--?(?:rcfile|init-file|emulate)$/.test(word)) at++;
    else if (!/^-(?:-|(?:login|noprofile|norc|posix|verbose)$)/.test(word)) {
      letters += word;
      at += word.replace(/[^oO]/g, "").length;
    }
  }
  if (letters.includes("c")) return [{ kind: "string", text: words[at]?.value ?? "" }];
  return scriptFile(letters.includes("s") ? undefined : words[at]);
}

function fish(command: SimpleCommand): Launch[] {
  const { options, end } = optionsOf(command);
  const strings = stringsIn(options, "c", "command");
  const main = strings.length > 0 ? strings : scriptFile(command.words[end]);
  return [...stringsIn(options, "C", "init-command"), ...main];
}

function commandOption({ name, words, start }: SimpleCommand): Launch[] {
  return stringsIn(
    readAllOptions(words, start + 1, optionSyntaxes.get(name) ?? {}),
    "c",
    "command",
    "session-command",
  );
}

function evalBuiltin({ words, start }: SimpleCommand): Launch[] {
  return [{ kind: "joined", start: start + (words[start + 1]?.value === "--" ? 2 : 1) }];
}

function watch(command: SimpleCommand): Launch[] {
  const { options, end: start } = optionsOf(command);
  const joined: Launch = { kind: "joined", start };
  return options.some(({ name }) => name === "x" || name === "exec")
    ? [joined, { kind: "command", start }]
    : [joined];
}

function parallel(command: SimpleCommand): Launch[] {
  const start = optionsOf(command).end;
  let end = start;
  while (end < command.words.length && !/^::::?\+?$/.test(command.words[end]?.value ?? "")) end++;
  return [{ kind: "joined", start, end }];
}

function remoteShell(command: SimpleCommand): Launch[] {
  return [{ kind: "joined", start: optionsAroundOperand(command).end }];
}

function git(command: SimpleCommand): Launch[] {
  const subcommand = subcommandOf(command);
  return subcommand?.script
    ? [withArguments(subcommand.script, command.args.slice(subcommand.index + 1))]
    : [];
}

function each(names: string, launcher: Launcher): [string, Launcher][] {
  return names.split(" ").map((name) => [name, launcher]);
}

const launchers: ReadonlyMap<string, Launcher> = new Map([
  ...each(
    "exec builtin nohup setsid stdbuf unbuffer xargs doas pkexec nice ionice time strace ltrace",
    wrapper,
  ),
  ...each("catchsegv eatmydata firejail setpriv proxychains proxychains4 torsocks busybox", wrapper),
  ...each("timeout chrt taskset flock", wrapperWithOperand),
  ...each("env sudo", wrapperWithAssignments),
  ...each("sh bash zsh dash ksh", bourneShell),
  ...each("su script", commandOption),
  ...each("ssh rsh", remoteShell),
  ...Object.entries({
    command: commandBuiltin,
    eval: evalBuiltin,
    find,
    fish,
    git,
    parallel,
    setarch,
    watch,
  }),
]);

export function launchesOf(command: SimpleCommand): Launch[] {
  return launchers.get(command.name)?.(command) ?? [];
}

export function isLauncher(name: string): boolean {
  return launchers.has(name);
}
