// Runs a built command inside the test's process, which saves loading the compiler for each run.
import { Console } from "node:console";
import { join } from "node:path";
import { projectRoot } from "./paths.ts";

export interface Exit {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Keeps what is written to the stream, in its place, until `release`. */
export function capture(stream: NodeJS.WriteStream) {
  const { write } = stream;
  let text = "";
  stream.write = (chunk: unknown, ...rest: unknown[]): boolean => {
    text += String(chunk);
    rest.find((last) => typeof last === "function")?.();
    return true;
  };
  return { text: () => text, release: () => void Object.assign(stream, { write }) };
}

/**
 * `module`, a path in dist/, exports `runCommands`. It gets the process's arguments, folder, environment and
 * output for as long as it runs, so runs must not overlap. Signals, standard input and `process.exit` need a
 * real process.
 */
export async function runInProcess(
  module: string,
  args: readonly string[],
  cwd: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<Exit> {
  const file = join(projectRoot, "dist", module);
  const { runCommands } = await import(file);
  if (process.argv[1] === file) throw new Error("another command is running in this process");
  const before = { argv: process.argv, env: { ...process.env }, cwd: process.cwd(), console };
  const [stdout, stderr] = [capture(process.stdout), capture(process.stderr)];
  try {
    process.argv = [process.execPath, file, ...args];
    globalThis.console = new Console(process.stdout, process.stderr);
    process.chdir(cwd);
    setEnvironment({ ...env });
    await runCommands();
    return { status: Number(process.exitCode ?? 0), stdout: stdout.text(), stderr: stderr.text() };
  } finally {
    stdout.release();
    stderr.release();
    process.exitCode = undefined;
    process.argv = before.argv;
    process.chdir(before.cwd);
    setEnvironment(before.env);
    globalThis.console = before.console;
  }
}

/** In place, since `os.homedir()` would not see another object. */
function setEnvironment(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
}
