// Policies that are right, and slow in a long session.
import { defineWarning } from "../entry.ts";

export const ruleScans = defineWarning({
  code: "rule_scans",
  explanation:
    "Each check goes through a share of the session for this rule, so checks slow down as the session grows, and are denied once they pass a limit. `sasy compile --plan` shows the steps.",
  wording: ({ reason, advice }: { reason: string; advice: string }) => ({
    message: `this rule gets slower as the session grows: ${reason}`,
    help: advice,
  }),
});
