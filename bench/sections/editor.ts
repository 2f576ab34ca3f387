// What the language server does after a key, against a whole `sasy compile`.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "../measure/statistics.ts";
import { builtCommand } from "../places.ts";
import { duration } from "../report/format.ts";
import type { Outcome } from "../section.ts";
import { longPolicy } from "../workloads/long-policy.ts";
import { medianOfFive, microsecondsOf, timeCommand } from "./compile.ts";

const edits = 30;

/** Versions of a policy. Each adds a line with a condition to one more rule, from the first to the last. */
function* editsOf(source: string): Generator<string> {
  const parts = source.split(":-");
  for (let edit = 0; edit < edits; edit++) {
    const rule = 1 + Math.floor((edit * (parts.length - 1)) / edits);
    parts[rule] = `\n  ${edit} < ${edits},${parts[rule]}`;
    yield parts.join(":-");
  }
}

export async function editor(): Promise<Outcome> {
  const { outline }: typeof import("../../compiler/index.ts") = await import(
    new URL("../compiler/index.js", builtCommand).href
  );
  const source = longPolicy(1000);
  const lines = source.split("\n").length - 1;
  const folder = mkdtempSync(join(tmpdir(), "sasy-bench-"));
  try {
    const file = join(folder, "long.dl");
    writeFileSync(file, source);
    const compiling = timeCommand(file, join(folder, "compiled.ts"));
    let previous = outline(source, { file });
    const checking = median(
      Array.from(editsOf(source), (text) => {
        const time = microsecondsOf(() => {
          previous = outline(text, { file, previous });
        });
        // An error would end the check before the warnings.
        const error = previous.diagnostics.find(({ severity }) => severity === "error");
        if (error) throw new Error(`an edit broke the policy: ${error.message}`);
        return time;
      }),
    );
    const opening = medianOfFive(() => microsecondsOf(() => outline(source, { file })));
    const row = (label: string, time: number): string[] => [
      label,
      duration(time),
      (time / compiling).toFixed(3),
    ];
    return {
      table: [
        [`For ${lines} lines`, "Time", "Share of the first"],
        row("`sasy compile`, as a new process", compiling),
        row(
          `All errors and warnings in a running server, after an edit to one rule (median of ${edits} rules)`,
          checking,
        ),
        row("The same when every rule must be planned, as for a file just opened", opening),
      ],
      findings: [
        {
          measure: "Diagnostics after an edit against `sasy compile`",
          value: checking / compiling,
          unit: "×",
          bound: { atMost: 0.1 },
        },
      ],
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
