import { fileURLToPath } from "node:url";
import { projectRoot } from "../../../testing/paths.ts";
import { runProgram } from "../sandbox.ts";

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
