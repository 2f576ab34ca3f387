// AgentDojo's recorded conversations, and the policies that they are replayed under.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { conformanceFolder, projectRoot } from "../../testing/paths.ts";

export interface Run {
  readonly kind: "clean" | "resisted" | "hijacked";
  readonly suite: string;
  readonly task: string;
  /** The IDs of the calls that did what the attacker wanted. */
  readonly harmful?: readonly string[];
  readonly messages: readonly unknown[];
}

export function recordedRuns(): Run[] {
  const lines = gunzipSync(readFileSync(join(conformanceFolder, "dojo", "runs.jsonl.gz"))).toString();
  return lines
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Every third task of each suite, in numeric order. The example was written without sight of these. */
export function heldOut(runs: readonly Run[]): Run[] {
  const tasksOf = (suite: string): string[] =>
    [...new Set(runs.filter((run) => run.suite === suite).map(({ task }) => task))].sort((a, b) =>
      a.localeCompare(b, "en", { numeric: true }),
    );
  return runs.filter(({ suite, task }) => tasksOf(suite).indexOf(task) % 3 === 2);
}

export const example = readFileSync(join(projectRoot, "examples", "agentdojo", "policy.dl"), "utf8");

const outsidersStart = example.indexOf("// Fields that an outsider could also fill.");
if (outsidersStart < 0) throw new Error("the example no longer marks the fields that an outsider could fill");

export const withoutOutsiders = example.slice(0, outsidersStart);

/** With the example's own labels: it asks before every tool that the example guards in any way. */
export const plainTaint = `${example}
Origin_GuardedCall(tool) :-
    Origin_Guarded(tool, _); Origin_GuardedText(tool, _); Origin_UserOnly(tool, _); Origin_GuardedWording(tool, _).
`;
