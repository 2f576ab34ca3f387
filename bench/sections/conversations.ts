// Target 3: whole recorded conversations.
import { hasConformance } from "../../testing/paths.ts";
import { isolated } from "../measure/isolated.ts";
import { duration } from "../report/format.ts";
import type { Options, Outcome } from "../section.ts";

export async function conversations(options: Options): Promise<Outcome> {
  if (!hasConformance) return { table: [], findings: [] };
  const pass = isolated(options, "timeConversations", Math.ceil(options.checks / 50));
  return {
    table: [
      ["Evaluator", "All conversations"],
      ["sasy", duration(pass)],
    ],
    findings: [],
  };
}
