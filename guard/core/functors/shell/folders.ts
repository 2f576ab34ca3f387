import type { Budget } from "../../../../stdlib/shell/budget.ts";
import type { ShellScope } from "../../../../stdlib/shell/model.ts";
import { absolutePath } from "../paths.ts";
import { type Invocation, names } from "./invocation.ts";

/** A `cd`, and through `before` those that led to it. */
export interface Move {
  readonly cwd: string;
  readonly before?: Move;
  readonly chain?: ShellScope;
  /** The folder is known to be there, or the text ends if it is not. */
  isSure?: boolean;
  /** What `popd` returns to. */
  readonly pushed?: Move;
}

const movers = names("cd chdir pushd popd set-location sl");

/** Follows the working directory through a text. A subshell's `cd` ends with it. */
export class Folders {
  readonly #moves = new Map<ShellScope | undefined, Move>();
  readonly #existing = new Set(["/tmp", "/var/tmp", "/$TMPDIR", "/$TMPDIR/tmp.XXXXXXXXXX"]);
  readonly #start: Move;
  #stopsAtFailure = false;
  #hasJustMoved = false;
  readonly #budget: Budget;

  constructor(start: Move, budget: Budget) {
    this.#start = start;
    this.#budget = budget;
  }

  /** The latest move, and where the command runs instead if one fails that `&&` does not tie it to. */
  at(scope: ShellScope | undefined): { move: Move; otherCwds: string[] } {
    const scopes = new Set<ShellScope | undefined>();
    for (let outer = scope; outer; outer = outer.outer) scopes.add(outer);
    this.#budget.spend(scopes.size);
    const move = this.#moves.get([...scopes].find((outer) => this.#moves.has(outer))) ?? this.#start;
    const otherCwds: string[] = [];
    for (let link = move; link.before; link = link.before) {
      this.#budget.spend(1);
      if (!link.isSure && !(link.chain && scopes.has(link.chain))) otherCwds.push(link.before.cwd);
    }
    return { move, otherCwds };
  }

  follow(invocation: Invocation, before: Move): void {
    const { name, args, command } = invocation;
    if (name === "mkdir") for (const arg of args) this.#existing.add(absolutePath(arg, invocation));
    if (name === "set" && /^[-+]\w*e/.test(args[0] ?? "")) this.#stopsAtFailure = args[0]?.[0] === "-";
    // As in `cd x || exit`.
    if (name === "exit" && this.#hasJustMoved && !before.chain && command.scope?.kind !== "subshell")
      before.isSure = true;
    this.#hasJustMoved = movers.has(name);
    if (!movers.has(name)) return;
    const target = args.findLast((arg) => !/^-./.test(arg)) ?? "~";
    const back = name === "popd" ? (before.pushed ?? before) : target === "-" ? before.before : undefined;
    const cwd = back?.cwd ?? absolutePath(target, invocation);
    this.#budget.spend(cwd.length);
    const pushed = name === "pushd" ? before : (name === "popd" ? back : before)?.pushed;
    let shell = command.scope;
    while (shell?.kind === "chain") shell = shell.outer;
    this.#moves.set(shell, {
      cwd,
      before,
      pushed,
      isSure: this.#existing.has(cwd) || (this.#stopsAtFailure && command.scope === shell),
      chain: command.scope === shell ? undefined : command.scope,
    });
  }
}
