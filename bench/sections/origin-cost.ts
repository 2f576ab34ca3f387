// What a check costs under the AgentDojo example, and what its indexes keep.
import { isolated } from "../measure/isolated.ts";
import { writeModule } from "../programs.ts";
import { count, duration, figure } from "../report/format.ts";
import type { Options, Outcome } from "../section.ts";
import { example } from "../workloads/injection.ts";

export async function injectionCost(options: Options): Promise<Outcome> {
  writeModule("agentdojo", example);
  const costs = isolated(options, "measureOrigin", options.sizes, options.checks);
  const rows = costs.map(({ size, check, firstChecks, indexBytes, characters }) => [
    count(size),
    duration(check),
    `${figure(check / (costs[0]?.check ?? check))}×`,
    duration(firstChecks / size),
    count(indexBytes / size),
    figure(indexBytes / characters),
  ]);
  const heading = [
    "Messages",
    "A check",
    "Against the shortest",
    "Indexing a message",
    "Index bytes a message",
    "Index bytes a character",
  ];
  const [shortest, longest] = [costs[0], costs.at(-1)];
  const growth = {
    measure: "A check under origin.dl in the longest session against the shortest",
    value: shortest && longest && longest.check / shortest.check,
    unit: "×",
    bound: { atMost: 2 },
  };
  return { table: [heading, ...rows], findings: [growth] };
}
