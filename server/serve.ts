// `sasy serve`
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { exitStatus } from "../frame/command.ts";
import { causeOf } from "../frame/errors.ts";
import { formatProblem, jsonLine, print, warn } from "../frame/output.ts";
import { type Connection, type ServerOptions, startServer } from "./server.ts";

export interface ServeOptions extends Omit<ServerOptions, "decisions"> {
  readonly json: boolean;
  /** The program to run, with its arguments, or nothing. */
  readonly command: readonly string[];
}

const stopSignals = ["SIGTERM", "SIGINT", "SIGHUP"] as const;

export async function runServe(options: ServeOptions): Promise<number> {
  const [program, ...args] = options.command;
  // Standard output is the command's, if there is one.
  const server = await startServer({
    ...options,
    decisions: program === undefined ? process.stdout : process.stderr,
  });
  if (!server) return exitStatus.failed;
  const variables = variablesOf(server.connection);
  try {
    if (options.json) print(jsonLine(server.connection));
    if (program !== undefined) return await runCommand(program, args, variables);
    // The handlers stay, so that a second signal does not cut the draining short.
    const stopped = new Promise((stop) => {
      for (const signal of stopSignals) process.on(signal, stop);
    });
    if (!options.json) {
      for (const [name, value] of Object.entries(variables)) print(`export ${name}=${shellWord(value)}`);
    }
    await stopped;
    return exitStatus.fine;
  } finally {
    await server.stop();
  }
}

function variablesOf({ url, apiKey, caPath }: Connection): Record<string, string> {
  return { SASY_URL: url, ...(apiKey !== null && { SASY_API_KEY: apiKey }), TLS_CA_PATH: caPath };
}

function shellWord(text: string): string {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Returns the status that a shell would give. */
async function runCommand(
  program: string,
  args: string[],
  variables: Record<string, string>,
): Promise<number> {
  const child = spawn(program, args, { stdio: "inherit", env: { ...process.env, ...variables } });
  for (const signal of stopSignals) {
    // A terminal sends Ctrl-C to the command itself, and a second would break into its clean-up.
    process.on(signal, () => (signal === "SIGINT" && process.stdin.isTTY) || child.kill(signal));
  }
  try {
    const [status, signal] = await once(child, "exit");
    return status ?? 128 + constants.signals[signal as NodeJS.Signals];
  } catch (error) {
    warn(formatProblem({ message: `cannot run \`${program}\`: ${causeOf(error)}` }));
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? 127 : 126;
  }
}
