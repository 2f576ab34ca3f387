import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { projectRoot } from "../../testing/paths.ts";
import type { Connection } from "../server.ts";

export const sasyMain: string = join(projectRoot, "dist", "cli", "main.js");

export interface Launched {
  readonly connection: Connection;
  readonly child: ChildProcess;
  /** Returns the exit status. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
  stderr(): string;
}

/** Starts the built `sasy serve` on a free port. `onLine` gets each line of its output but the first. */
export async function launch(
  cwd: string,
  args: readonly string[] = [],
  onLine: (line: string) => void = () => {},
  nodeArgs: readonly string[] = [],
): Promise<Launched> {
  const child = spawn(process.execPath, [...nodeArgs, sasyMain, "serve", "--json", "--port", "0", ...args], {
    cwd,
  });
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const closed = once(child, "close");
  const lines = createInterface(child.stdout);
  const [first] = await Promise.race([once(lines, "line"), closed]);
  if (!String(first).startsWith('{"url"')) {
    await closed;
    throw new Error(`the server did not start: ${stderr}`);
  }
  lines.on("line", onLine);
  return {
    connection: JSON.parse(first),
    child,
    stderr: () => stderr,
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}
