// What the language server does after a key, against a whole `sasy compile`.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "../measure/statistics.ts";
import { builtCommand } from "../places.ts";
import { duration } from "../report/format.ts";
import type { Outcome } from "../section.ts";
import { longPolicy } from "../workloads/long-policy.ts";
import { microsecondsOf, timeCommand } from "./compile.ts";

const edits = 30;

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
    const checking = median(
      Array.from({ length: edits }, (_, edit) =>
        microsecondsOf(() => outline(`${source}// ${edit}\n`, { file })),
      ),
    );
    return {
      table: [
        [`For ${lines} lines`, "Time"],
        ["`sasy compile`", duration(compiling)],
        [`All errors and warnings after an edit, the median of ${edits}`, duration(checking)],
        ["The second as a share of the first", (checking / compiling).toFixed(3)],
      ],
      findings: [
        {
          measure: "Diagnostics against `sasy compile`",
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
