// Generated code beside a hand-written evaluator of the same policy.
import type { Series, Timing } from "../measure/checks.ts";
import { isolated } from "../measure/isolated.ts";
import { count, duration, figure } from "../report/format.ts";
import { type Finding, type Options, type Outcome, progress } from "../section.ts";
import { decisionsOf, requireSame } from "../verdicts.ts";
import { eventsOf, type Setting } from "../workloads/workload.ts";

const checksCompared = 200;

export async function floor(options: Options): Promise<Outcome> {
  const table = [["Arguments", "Messages", "sasy", "Hand-written", "Ratio"]];
  const findings: Finding[] = [];
  const series = options.sizes.flatMap((size): Series[] => [
    { evaluator: "sasy", size },
    { evaluator: "hand-written", size },
  ]);
  for (const argsAsText of [true, false]) {
    const form = argsAsText ? "JSON text" : "an object";
    progress(`arguments as ${form}`);
    const setting: Setting = { policy: "payments", shape: "history", argsAsText };
    const events = eventsOf(setting, options.sizes.at(-1) as number, checksCompared);
    requireSame(
      "the hand-written evaluator",
      await decisionsOf("sasy", setting.policy, events),
      await decisionsOf("hand-written", setting.policy, events),
    );
    const timings = isolated(options, "timeChecks", setting, series, options.checks);
    for (const size of options.sizes) {
      const [ours, theirs] = timings.filter((timing) => timing.size === size) as [Timing, Timing];
      const value = ours.cost / theirs.cost;
      table.push([form, count(size), duration(ours.cost), duration(theirs.cost), `${figure(value)}×`]);
      const measure = `A check against hand-written \`payments\`, arguments as ${form}`;
      findings.push({
        measure,
        where: `${count(size)} messages`,
        value,
        unit: "×",
        bound: { atMost: 2 },
      });
    }
  }
  return { table, findings };
}
