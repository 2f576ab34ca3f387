// From a policy's text to its module, and from there to the first decision.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { analyse } from "../../compiler/check/index.ts";
import type { Program } from "../../compiler/core/program.ts";
import { emitSouffle } from "../../compiler/souffle/index.ts";
import { souffle } from "../../compiler/souffle/testing/installation.ts";
import { median } from "../measure/statistics.ts";
import { compileProgram } from "../peers/souffle/build.ts";
import { withoutSouffle } from "../peers/souffle/drive.ts";
import { builtCommand, builtRuntime, moduleOf, sourceOf } from "../places.ts";
import { duration } from "../report/format.ts";
import { type Finding, type Options, type Outcome, progress } from "../section.ts";
import { longPolicy } from "../workloads/long-policy.ts";

const finding: Finding = {
  measure: "Soufflé and g++ on 500 lines against `sasy compile`",
  unit: "×",
  bound: { atLeast: 20 },
};

export function microsecondsOf(work: () => void): number {
  const start = performance.now();
  work();
  return (performance.now() - start) * 1000;
}

export function medianOfFive(measure: () => number): number {
  return median(Array.from({ length: 5 }, measure));
}

export function timeCommand(policy: string, output: string): number {
  const command = [fileURLToPath(builtCommand), "compile", policy, "-o", output];
  return medianOfFive(() => {
    rmSync(output, { force: true });
    return microsecondsOf(() => execFileSync(process.execPath, command, { stdio: "pipe" }));
  });
}

/** Inside a new process: importing the runtime and a policy, opening a session, a record and a check. */
function timeStartUp(): number {
  const script = `
    const start = performance.now();
    const { createSession } = await import(process.argv[1]);
    const session = createSession((await import(process.argv[2])).default);
    session.check({ tool: "transfer" }, [session.record({ role: "user" })]);
    console.log((performance.now() - start) * 1000);`;
  const command = ["--input-type=module", "--eval", script, builtRuntime.href, moduleOf("payments").href];
  return medianOfFive(() => Number(execFileSync(process.execPath, command, { encoding: "utf8" })));
}

function compare(folder: string, { quick }: Options): Outcome {
  const source = longPolicy(500);
  const lines = source.split("\n").length - 1;
  const file = join(folder, "long.dl");
  writeFileSync(file, source);
  const typescript = join(folder, "compiled.ts");
  const ours = timeCommand(file, typescript);
  const table = [
    ["Step", "Time"],
    ["Start-up: imports, a session and a first check of `payments`", duration(timeStartUp())],
    ["`sasy compile`, `payments`", duration(timeCommand(fileURLToPath(sourceOf("payments")), typescript))],
    [`\`sasy compile\`, ${lines} lines`, duration(ours)],
    ["The same to JavaScript, with `-o`", duration(timeCommand(file, join(folder, "compiled.js")))],
  ];
  const installation = souffle;
  if (!installation) return { table, findings: [{ ...finding, where: withoutSouffle }] };
  if (quick) return { table, findings: [{ ...finding, where: "left out by `--quick`" }] };

  progress("Soufflé and g++, which take minutes");
  const text = emitSouffle(analyse(source, { file }).program as Program);
  const theirs = microsecondsOf(() => compileProgram(installation, text, folder));
  table.push([`\`souffle --generate\` and \`g++ -O2 -c\`, ${lines} lines`, duration(theirs)]);
  return { table, findings: [{ ...finding, value: theirs / ours }] };
}

export async function compile(options: Options): Promise<Outcome> {
  const folder = mkdtempSync(join(tmpdir(), "sasy-bench-"));
  try {
    return compare(folder, options);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
