// What a session keeps.
import { isolated } from "../measure/isolated.ts";
import type { Weight } from "../measure/memory.ts";
import { count } from "../report/format.ts";
import { type Finding, type Options, type Outcome, progress } from "../section.ts";
import { compareWithInterpreter } from "../verdicts.ts";

/** The smallest object takes 16 bytes, so less than that for each is the noise of the heap's own account. */
const nothing = 15;

function findingsOf({ perMessage, perCheck, leftPerMessage }: Weight, where: string): Finding[] {
  const limits = [
    ["Kept for a message", perMessage, 1024],
    ["Kept for a check", perCheck, nothing],
    ["Left by a finished session, a message", leftPerMessage, nothing],
  ] as const;
  return limits.flatMap(([measure, bytes, atMost]): Finding[] => {
    if (bytes === undefined) return [];
    return [{ measure, where, value: Math.max(0, Math.round(bytes)), unit: " B", bound: { atMost } }];
  });
}

export async function memory(options: Options): Promise<Outcome> {
  const size = options.sizes.at(-1) as number;
  const table = [[`Bytes a message at ${count(size)}`, ...options.shapes]];
  const findings: Finding[] = [];
  for (const policy of options.policies) {
    const row: string[] = [policy];
    for (const shape of options.shapes) {
      // The index gives up on a long random graph, so that is where its answers need comparing.
      if (shape === "random") await compareWithInterpreter({ policy, shape }, ...comparedAt(policy, size));
      const weight = isolated(options, "weigh", { policy, shape }, size);
      progress(`${policy}, ${shape}: ${count(weight.perMessage)} B`);
      row.push(count(weight.perMessage));
      findings.push(...findingsOf(weight, `${policy}, ${shape}`));
    }
    table.push(row);
  }
  return { table, findings };
}

/** The interpreter stores every pair of a closure, which only a short session leaves room for. */
function comparedAt(policy: string, size: number): [size: number, checks: number] {
  return [policy === "freshness" || policy === "release" ? Math.min(size, 1000) : size, 3];
}
