import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { projectRoot } from "../../testing/paths.ts";
import type { Options } from "../section.ts";
import type { Jobs } from "./worker.ts";

const worker = fileURLToPath(new URL("worker.ts", import.meta.url));

/** Runs a measurement in a new process, whose heap and optimised code no other has shaped. */
export function isolated<Name extends keyof Jobs>(
  { profile }: Options,
  name: Name,
  ...parameters: Parameters<Jobs[Name]>
): Awaited<ReturnType<Jobs[Name]>> {
  const profiling = profile ? ["--cpu-prof", "--cpu-prof-interval=100", `--cpu-prof-dir=${profile}`] : [];
  // A function that waits for the background compiler keeps the last session that it saw.
  const weighing = name === "weigh" ? ["--no-concurrent-recompilation"] : [];
  const flags = ["--import=tsx", "--expose-gc", ...weighing, ...profiling];
  const output = execFileSync(process.execPath, [...flags, worker, name, JSON.stringify(parameters)], {
    cwd: projectRoot,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  return JSON.parse(output);
}
