// What a check costs as the session grows.
import type { Timing } from "../measure/checks.ts";
import { isolated } from "../measure/isolated.ts";
import { count, duration, figure } from "../report/format.ts";
import { type Finding, type Options, type Outcome, type Point, progress } from "../section.ts";
import { compareWithInterpreter } from "../verdicts.ts";
import { growingScenarios } from "../workloads/scenarios.ts";
import { timedShapes } from "../workloads/shapes.ts";
import type { Setting } from "../workloads/workload.ts";

interface Cell {
  readonly setting: Setting;
  readonly timings: readonly Timing[];
}

async function measure(settings: readonly Setting[], options: Options): Promise<Cell[]> {
  const series = options.sizes.map((size) => ({ evaluator: "sasy", size }) as const);
  const cells: Cell[] = [];
  for (const setting of settings) {
    await compareWithInterpreter(setting);
    const timings = isolated(options, "timeChecks", setting, series, options.checks);
    progress(`${setting.policy}, ${setting.shape}: ${timings.map(({ cost }) => duration(cost)).join(", ")}`);
    cells.push({ setting, timings });
  }
  return cells;
}

function tableOf(cells: readonly Cell[], sizes: readonly number[]): string[][] {
  const longest = count(sizes.at(-1) as number);
  const rows = cells.map(({ setting, timings }) => {
    const { record, firstCheck } = timings.at(-1) as Timing;
    const checks = timings.map(({ cost, p50, p99 }) => `${figure(cost)} (${figure(p50)}, ${figure(p99)})`);
    return [setting.policy, setting.shape, ...checks, duration(record), duration(firstCheck)];
  });
  const checks = sizes.map((size) => `µs at ${count(size)} (p50, p99)`);
  return [["Policy", "Shape", ...checks, `Record at ${longest}`, `First checks at ${longest}`], ...rows];
}

function pointsOf(cells: readonly Cell[]): Point[] {
  return cells.flatMap(({ setting: { policy, shape, growing }, timings }) => {
    const panel = growing ? `${policy}, growing rows` : policy;
    return timings.map(({ size, cost }) => ({
      panel,
      line: `sasy, ${shape}`,
      messages: size,
      microseconds: cost,
    }));
  });
}

function findingsOf({ setting, timings }: Cell): Finding[] {
  const where = `${setting.policy}, ${setting.growing ? "growing rows" : setting.shape}`;
  const growth = (measure: string, from: number, of: (timing: Timing) => number): Finding[] => {
    const [short, long] = [from, 100_000].map((size) => timings.find((timing) => timing.size === size));
    if (!short || !long) return [];
    return [{ measure, where, value: of(long) / of(short), unit: "×", bound: { atMost: 2 } }];
  };
  const loading = ({ record, firstCheck, size }: Timing): number => record + firstCheck / size;
  return [
    ...growth("A check at 100,000 messages, against 1,000", 1000, ({ cost }) => cost),
    ...growth("Recording and catching up, a message, at 100,000 against 10,000", 10_000, loading),
  ];
}

export async function checks(options: Options): Promise<Outcome> {
  const shapes = options.shapes.filter((shape) => timedShapes.includes(shape));
  const settings = options.policies.flatMap((policy) => shapes.map((shape) => ({ policy, shape })));
  const cells = await measure(settings, options);
  return {
    table: tableOf(cells, options.sizes),
    findings: cells.flatMap(findingsOf),
    points: pointsOf(cells),
  };
}

/** Checks whose rules range over more rows as the session grows. */
export async function growth(options: Options): Promise<Outcome> {
  const policies = options.policies.filter((policy) => growingScenarios.includes(policy));
  const settings = policies.map((policy): Setting => ({ policy, shape: "history", growing: true }));
  const cells = await measure(settings, options);
  return {
    table: tableOf(cells, options.sizes),
    findings: cells.flatMap(findingsOf),
    points: pointsOf(cells),
  };
}
