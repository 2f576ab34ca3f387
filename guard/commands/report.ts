import { counted } from "../../frame/output.ts";
import type { Reason } from "../../runtime/index.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";

/** A reason, and the messages in the proof of its rule. */
export interface ExplainedReason extends Reason {
  readonly causes?: readonly { readonly id: string; readonly summary: string }[];
}

const mostCauses = 5;

export function reasonLines(reasons: readonly ExplainedReason[]): string[] {
  return reasons.flatMap(({ message, rule, causes = [] }) => [
    `  ${visibleLine(message)}${rule ? ` (${rule.file}:${rule.line})` : ""}`,
    ...causes.slice(0, mostCauses).map(({ id, summary }) => `    because of ${id}: ${visibleLine(summary)}`),
    ...(causes.length > mostCauses ? [`    and ${counted(causes.length - mostCauses, "more message")}`] : []),
  ]);
}
