import { mkdirSync, readdirSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { projectRoot } from "../../../testing/paths.ts";
import { stateFiles } from "../../core/protocol.ts";
import { runProgram, type Sandbox } from "../sandbox.ts";

/** Runs a script in a network namespace that holds only loopback. It reads `scenario` and prints JSON. */
export async function runIsolated<Result>(script: URL, scenario: object): Promise<Result> {
  const inside = fileURLToPath(script);
  const command = [
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "sh",
    process.execPath,
    "--import",
    "tsx",
    inside,
  ];
  const namespaces = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const environment = { PATH: `${process.env.PATH}:/usr/sbin` };
  const { status, stdout, stderr } = await runProgram(
    "unshare",
    [...namespaces, ...command],
    projectRoot,
    environment,
    JSON.stringify(scenario),
  );
  if (status !== 0) throw new Error(`the client could not be run in isolation: ${stderr}`);
  return JSON.parse(stdout);
}

/** For the script that `runIsolated` starts. Throws if it was started in any other way. */
export async function isolatedScenario<Scenario>(): Promise<Scenario> {
  if (Object.keys(networkInterfaces()).join() !== "lo")
    throw new Error("there is a network other than loopback");
  return (await json(process.stdin)) as Scenario;
}

/** A daemon cannot be started while its log cannot be opened. */
export function breakDaemon({ state }: Sandbox): void {
  mkdirSync(join(state, stateFiles.daemonLog));
}

/** The files at the top of the project. */
export function projectFiles({ project, read }: Sandbox): Record<string, string> {
  const files = readdirSync(project, { withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(files.map(({ name }) => [name, read(name)]));
}
