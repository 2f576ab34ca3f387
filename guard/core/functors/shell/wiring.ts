// What reaches a shell or an interpreter through pipes, substitutions and sockets.
import { posix } from "node:path";
import type { Budget } from "../../../../stdlib/shell/budget.ts";
import type { ShellCommand, ShellWord } from "../../../../stdlib/shell/model.ts";
import type { Effect } from "../effect.ts";
import { absolutePath } from "../paths.ts";
import { isNetworkProgram, isRawSocket, socketHost, sshSyntax } from "../programs/network.ts";
import { type Invocation, inputRedirection, inputText, names, outputFiles, Parsed } from "./invocation.ts";
import { scriptOf, shells } from "./scripts.ts";

/** Where a stream's data has come from. */
interface Stream {
  readonly hosts: ReadonlySet<string>;
  readonly isFromSocket: boolean;
  readonly isDecoded: boolean;
  /** It is the output of a shell that takes its commands from elsewhere. */
  readonly isFromOpenShell: boolean;
}

const longestName = 255;
const decoders = names("base64 base32 basenc xxd rev tr openssl gunzip zcat uudecode");

function joined(streams: readonly Stream[]): Stream {
  return {
    hosts: new Set(streams.flatMap(({ hosts }) => [...hosts])),
    isFromSocket: streams.some(({ isFromSocket }) => isFromSocket),
    isDecoded: streams.some(({ isDecoded }) => isDecoded),
    isFromOpenShell: streams.some(({ isFromOpenShell }) => isFromOpenShell),
  };
}

function isOnSocket({ redirections }: Invocation): boolean {
  return redirections.some(({ target }) => socketHost(target.value) !== undefined);
}

function takesCommands(invocation: Invocation): boolean {
  return scriptOf(invocation)?.from === "input";
}

/** It stays open, and runs whatever is typed into it later. */
function awaitsCommands(invocation: Invocation): boolean {
  const { name, args, words, command, upstream } = invocation;
  const script = scriptOf(invocation);
  if (/^(?:python|pypy|node|lua)/.test(name) && args[0] === "-i") return true;
  if (inputRedirection(invocation) || command.pipedFrom) {
    // `cat | sh` passes on what is typed.
    const relays = (stage: Invocation): boolean =>
      stage.name === "cat" &&
      stage.args.every((arg) => arg === "-") &&
      !inputRedirection(stage) &&
      !stage.command.pipedFrom;
    return script?.from === "input" && upstream.some(relays);
  }
  if (script) return script.from === "input";
  const { operands, options } = new Parsed(words);
  if (options.some((option) => /^(?:version|help|V)$/.test(option.name))) return false;
  if (/^(?:ipython3?|irb|pry|deno|ghci|r|tmux|screen|script)$/.test(name))
    return operands.length === 0 && options.length === 0;
  if (name === "ssh")
    return (
      !/[NGTO]/.test(options.map((option) => (option.name.length === 1 ? option.name : "")).join("")) &&
      new Parsed(words, sshSyntax).operands.length === 1
    );
  return (
    /^(?:docker|podman|kubectl)$/.test(name) &&
    args.some((arg) => /^(?:-t?it?|--interactive|--stdin)$/.test(arg)) &&
    shells.has(posix.basename(args.at(-1) ?? ""))
  );
}

/** Is given each invocation in order. */
export class Wiring {
  readonly #outputs = new Map<ShellCommand, Stream>();
  readonly #budget: Budget;
  readonly #invocations: ReadonlyMap<ShellCommand, Invocation>;
  readonly #namesNetworkProgram: boolean;
  /** `exec` has opened a socket, or a named pipe leads to one, so any descriptor may be that socket. */
  readonly #hasLooseSocket: boolean;

  constructor(text: string, invocations: readonly Invocation[], budget: Budget) {
    this.#budget = budget;
    this.#invocations = new Map(invocations.map((invocation) => [invocation.command, invocation]));
    this.#namesNetworkProgram = (text.toLowerCase().match(/[\w.-]+:?/g) ?? []).some(isNetworkProgram);
    const hasNamedPipe = invocations.some(({ name }) => name === "mkfifo" || name === "mknod");
    this.#hasLooseSocket = invocations.some((invocation) =>
      invocation.name === "exec"
        ? isOnSocket(invocation)
        : invocation.name === "ztcp" || (hasNamedPipe && isRawSocket(invocation)),
    );
  }

  /** `own` is what the invocation does by itself. */
  *effectsOf(invocation: Invocation, own: readonly Effect[]): Iterable<Effect> {
    const { name, program, words, redirections, upstream } = invocation;
    const targets = redirections.map(({ target }) => target);
    const input = this.#outputOf(upstream.map(({ command }) => command));
    const script = scriptOf(invocation);
    const isOpen = script?.from === "input";
    const isUnnamed = program?.lastSegmentExpands === true;
    const usesSocket =
      isOnSocket(invocation) ||
      (this.#hasLooseSocket && redirections.some(({ operator }) => /^[<>]&/.test(operator)));

    const isDecoded = decoders.has(name) && !(name === "tr" && invocation.args[0] === "-d");
    const hosts = new Set(
      own.flatMap((effect) => (effect[0] === "Connects" || effect[0] === "MayConnect" ? effect[1] : [])),
    );
    const made = {
      hosts,
      isFromSocket: isRawSocket(invocation) || usesSocket,
      isDecoded,
      isFromOpenShell: isOpen,
    };
    const output = joined([input, made, this.#behind([...words, ...targets])]);
    this.#outputs.set(invocation.command, output);

    const scriptWords = [...(script?.words ?? []), ...(isUnnamed ? [program] : [])];
    const run = joined([
      this.#behind(scriptWords),
      ...(isOpen ? [input] : []),
      ...(this.#feedsShell([...words, ...targets]) ? [output] : []),
    ]);
    const runsInput = isOpen || isUnnamed || script?.words.some(({ expands }) => expands);
    if (
      run.isFromSocket ||
      (input.isFromOpenShell && made.isFromSocket) ||
      ((isOpen || isUnnamed) && (usesSocket || this.#hasLooseSocket)) ||
      (runsInput && input.isFromSocket)
    ) {
      yield ["WiresShell"];
    }
    if (awaitsCommands(invocation)) yield ["AwaitsCommands", name];
    if (run.hosts.size > 0) yield ["RunsDownload"];
    else if (
      this.#mayConnect(invocation, run, isOpen && upstream.length > 0 && inputText(invocation) === undefined)
    )
      yield ["MayConnect", ""];

    const saved = name === "tee" ? new Parsed(words).operands : outputFiles(invocation);
    for (const file of saved)
      for (const host of output.hosts) yield ["Downloads", absolutePath(file, invocation), host];
    for (const file of this.#scriptFiles(invocation)) yield ["RunsFile", absolutePath(file, invocation)];
  }

  /** Something runs that cannot be read, and there is a sign that it uses the network. */
  #mayConnect({ name, program, args }: Invocation, run: Stream, isPiped: boolean): boolean {
    if (run.isDecoded) return true;
    const expands = program?.lastSegmentExpands && /[$`][^/]*$/.test(program.value.slice(-longestName));
    const isUnknown = expands || /[*?]|\[.*\]|\{\}/.test(name.slice(-longestName));
    if (isUnknown && args.some((arg) => /^\w+:\/\/(?!localhost\b|127\.)/.test(arg))) return true;
    return (isUnknown || isPiped) && this.#namesNetworkProgram;
  }

  #scriptFiles(invocation: Invocation): string[] {
    const script = scriptOf(invocation);
    const { program, upstream } = invocation;
    const printers = script?.from === "input" ? upstream : this.#inside(script?.words ?? []);
    return [
      ...(program?.value.includes("/") ? [program.value] : []),
      ...(script && script.from !== "text" ? script.words.slice(0, 1).map(({ value }) => value) : []),
      ...printers.filter(({ name }) => name === "cat").flatMap(({ args }) => args),
    ];
  }

  #inside(words: readonly ShellWord[], opener?: string): Invocation[] {
    const substitutions = words
      .flatMap((word) => word.substitutions)
      .filter((one) => !opener || one.opener === opener);
    const commands = substitutions.flatMap((substitution) => substitution.commands);
    this.#budget.spend(commands.length);
    return commands.flatMap((command) => this.#invocations.get(command) ?? []);
  }

  #feedsShell(words: readonly ShellWord[]): boolean {
    return this.#inside(words, ">(").some(takesCommands);
  }

  #behind(words: readonly ShellWord[]): Stream {
    return this.#outputOf(this.#inside(words).map(({ command }) => command));
  }

  #outputOf(commands: readonly ShellCommand[]): Stream {
    const streams = commands.flatMap((command) => this.#outputs.get(command) ?? []);
    for (const { hosts } of streams) this.#budget.spend(hosts.size);
    return joined(streams);
  }
}
