// `npm run bench:server`: `sasy serve` through the Python SDK, against an empty call. Prints Markdown.
import { execFile } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { markdownTable } from "markdown-table";
import { type Launched, launch } from "../server/testing/launch.ts";
import { python, pythonEnvironment } from "../server/testing/python.ts";
import { median } from "./measure/statistics.ts";
import { count, duration, figure } from "./report/format.ts";
import { requireOnlyLoopback, startReference } from "./server/reference.ts";

type Latency = Record<"empty" | "allowed" | "denied" | "recording", number>;

interface Engine {
  readonly name: string;
  readonly environment: NodeJS.ProcessEnv;
  readonly flags: readonly string[];
}

const { values: options, positionals } = parseArgs({
  options: { reference: { type: "string" }, database: { type: "string" } },
  allowPositionals: true,
});
const sections = positionals.length > 0 ? positionals : ["policies", "latency", "throughput", "memory"];
if (python === undefined) throw new Error("run .ci/python first, or name an interpreter in SASY_PYTHON");
if (options.reference !== undefined) requireOnlyLoopback();

const besideUs = (name: string): string => fileURLToPath(new URL(`server/${name}`, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "sasy-bench-"));
const running: { stop(): Promise<unknown> }[] = [];
const memoryReports = new EventEmitter();

async function measure<Result>(
  { environment, flags }: Engine,
  name: string,
  ...numbers: number[]
): Promise<Result> {
  // One channel, where the calls are to be compared.
  const env = name === "throughput" ? environment : { ...environment, SASY_CHANNEL_POOL_SIZE: "1" };
  const args = [besideUs("client.py"), name, ...numbers.map(String), ...flags];
  return JSON.parse((await promisify(execFile)(python as string, args, { cwd: folder, env })).stdout);
}

async function startOurs(name: string, args: readonly string[] = []): Promise<Engine & Launched> {
  const onLine = (line: string): unknown =>
    line.startsWith('{"memory"') && memoryReports.emit("report", JSON.parse(line).memory);
  const server = await launch(folder, args, onLine, [
    "--expose-gc",
    "--import",
    besideUs("memory-probe.mjs"),
  ]);
  running.push(server);
  return { ...server, name, environment: pythonEnvironment(server.connection), flags: [] };
}

async function startOthers(): Promise<Engine[]> {
  const engines: Engine[] = [];
  if (options.database !== undefined)
    engines.push(await startOurs("sasy, PostgreSQL", ["--database", options.database]));
  if (options.reference !== undefined) {
    const reference = await startReference(resolve(options.reference), mkdtempSync(join(folder, "home-")));
    running.push(reference);
    const environment = { ...pythonEnvironment(), ...reference.variables };
    engines.push({ name: "reference", environment, flags: ["--reference"] });
  }
  return engines;
}

function printTable(rows: string[][]): void {
  console.log(`${markdownTable(rows, { alignDelimiters: false })}\n`);
}

async function timePolicies(engine: Engine): Promise<void> {
  const [first = 0, ...later] = await measure<number[]>(engine, "new_policies", 11);
  printTable([
    ["From a new policy to its first verdict", "Time"],
    ["the first upload after the start", duration(first)],
    ["later uploads", duration(median(later))],
  ]);
}

async function timeCalls(engines: readonly Engine[]): Promise<void> {
  const rows = [["Engine", "Messages", "Empty call", "Check of a read", "Check of a push", "Recording"]];
  for (const engine of engines) {
    for (const [length, sessions, rounds] of [
      [100, 20, 30],
      [10_000, 1, 600],
    ] as const) {
      const { empty, allowed, denied, recording } = await measure<Latency>(
        engine,
        "latency",
        length,
        sessions,
        rounds,
      );
      const cells = [allowed, denied, recording].map(
        (time) => `${duration(time)} (${(time / empty).toFixed(2)}×)`,
      );
      rows.push([engine.name, count(length), duration(empty), ...cells]);
    }
  }
  printTable(rows);
}

async function countCalls(engines: readonly Engine[]): Promise<void> {
  const rows = [["Engine, with 64 clients", "Empty calls a second", "Checks a second"]];
  for (const engine of engines) {
    const { empty, checks } = await measure<{ empty: number; checks: number }>(engine, "throughput", 64, 4);
    rows.push([engine.name, count(empty), count(checks)]);
  }
  printTable(rows);
}

async function watchMemory(server: Engine & Launched): Promise<void> {
  const rows = [["Finished sessions", "Heap after a collection", "Resident"]];
  let finished = 0;
  for (const total of [1_000, 4_000, 7_000, 10_000]) {
    await measure(server, "finished_sessions", total - finished);
    finished = total;
    server.child.kill("SIGUSR2");
    const [{ heapUsed, rss }] = await once(memoryReports, "report");
    rows.push([count(total), `${figure(heapUsed / 1e6)} MB`, `${figure(rss / 1e6)} MB`]);
  }
  printTable(rows);
}

try {
  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}\n`);
  const ours = await startOurs("sasy");
  if (sections.includes("policies")) await timePolicies(ours);
  const engines = [ours, ...(await startOthers())];
  if (sections.includes("latency")) await timeCalls(engines);
  if (sections.includes("throughput")) await countCalls(engines);
  if (sections.includes("memory")) await watchMemory(await startOurs("sasy"));
} finally {
  await Promise.all(running.map((engine) => engine.stop()));
  rmSync(folder, { recursive: true });
}
