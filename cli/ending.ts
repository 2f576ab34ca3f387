// A module of functors is the user's code in our process. It may print, exit, never load, or keep a socket open.
import { Console } from "node:console";
import { exitStatus } from "../frame/command.ts";
import { formatProblem, warn } from "../frame/output.ts";

/** Standard output holds only a command's result. */
export function divertConsole(): void {
  globalThis.console = new Console(process.stderr);
}

function reportUnfinished(status: number): void {
  if (status === exitStatus.unusable) return;
  const message =
    "the command did not finish; does the module of functors exit, or wait for ever, as it loads?";
  warn(formatProblem({ message }));
  process.exitCode = exitStatus.unusable;
}

/** The process ends when `run` does, and not as a success if it ends earlier. */
export async function runToEnd(run: () => Promise<void>): Promise<void> {
  process.on("exit", reportUnfinished);
  await run();
  process.off("exit", reportUnfinished);
  for (const stream of [process.stdout, process.stderr]) await new Promise((done) => stream.write("", done));
  setTimeout(() => process.exit()).unref();
}

/** For a command whose proper end is `process.exit`. */
export function runUntilExit(): Promise<never> {
  process.off("exit", reportUnfinished);
  return new Promise(() => undefined);
}
