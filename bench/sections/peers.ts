// One check with full history, beside the engines that evaluate the whole program again.
import { souffle } from "../../compiler/souffle/testing/installation.ts";
import type { Timing } from "../measure/checks.ts";
import { isolated } from "../measure/isolated.ts";
import { median } from "../measure/statistics.ts";
import { interpret } from "../peers/interpreter.ts";
import { buildPeer } from "../peers/souffle/build.ts";
import { answerOf, drive, withoutSouffle } from "../peers/souffle/drive.ts";
import { programOf } from "../programs.ts";
import { count, duration, figure } from "../report/format.ts";
import { type Finding, type Options, type Outcome, type Point, progress } from "../section.ts";
import { decisionsOf, requireSame } from "../verdicts.ts";
import type { ScenarioName } from "../workloads/scenarios.ts";
import { eventsOf, type Setting } from "../workloads/workload.ts";

const targetSize = 1000;
const sizes = [100, 300, targetSize];

/** A closure of `Edge` over a full history takes cubic time: seconds for Soufflé, minutes for the interpreter. */
const closesEdge: readonly ScenarioName[] = ["freshness", "release"];
const longestClosureInterpreted = 300;

/** The median microseconds of each peer that ran. */
async function timePeers(
  setting: Setting,
  size: number,
): Promise<{ interpreter?: number; Soufflé?: number }> {
  const { policy } = setting;
  const program = programOf(policy);
  const isSlow = closesEdge.includes(policy);
  const events = eventsOf(setting, size, isSlow ? 3 : 9);
  const ours = await decisionsOf("sasy", policy, events);
  const times: { interpreter?: number; Soufflé?: number } = {};
  if (!isSlow || size <= longestClosureInterpreted) {
    const checks = [...interpret(program, events)];
    requireSame(
      `the interpreter (${policy})`,
      ours,
      checks.map(({ decision }) => decision),
    );
    times.interpreter = median(checks.map(({ microseconds }) => microseconds));
  }
  if (souffle) {
    const checks = drive(buildPeer(souffle, program), [[events]]).flatMap((pass) => pass.checks);
    requireSame(
      `Soufflé (${policy})`,
      ours.map(answerOf),
      checks.map(({ answer }) => answer),
    );
    times.Soufflé = median(checks.map(({ microseconds }) => microseconds));
  }
  return times;
}

export async function peers(options: Options): Promise<Outcome> {
  const table = [["Policy", "Messages", "sasy", "Interpreter", "Soufflé", "Soufflé / sasy"]];
  const findings: Finding[] = [];
  const points: Point[] = [];
  for (const policy of options.policies) {
    progress(policy);
    const setting: Setting = { policy, shape: "history" };
    const series = sizes.map((size) => ({ evaluator: "sasy", size }) as const);
    const timings: Timing[] = isolated(options, "timeChecks", setting, series, options.checks);
    for (const { size, cost } of timings) {
      const times = await timePeers(setting, size);
      const value = times.Soufflé && times.Soufflé / cost;
      const shown = [cost, times.interpreter, times.Soufflé].map((time) =>
        time ? duration(time) : "not run",
      );
      table.push([policy, count(size), ...shown, value ? `${figure(value)}×` : ""]);
      for (const [peer, microseconds] of Object.entries(times)) {
        points.push({ panel: policy, line: `${peer}, history`, messages: size, microseconds });
      }
      if (size !== targetSize) continue;
      const measure = "Soufflé's check against ours, at 1,000 messages";
      const where = souffle ? policy : withoutSouffle;
      findings.push({ measure, where, value, unit: "×", bound: { atLeast: 500 } });
    }
  }
  return { table, findings, points };
}
