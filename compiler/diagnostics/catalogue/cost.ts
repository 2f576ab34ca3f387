// Policies that are right, and slow in a long session.
import { defineWarning } from "../entry.ts";

export const ruleScans = defineWarning({
  code: "rule_scans",
  explanation:
    "At each check, this rule goes through messages whose number grows with the session. So checks slow down in a long session, and are denied once they pass a limit. `sasy compile --plan` shows the steps.",
  wording: ({ reason, advice }: { reason: string; advice: string }) => ({
    message: `this rule gets slower as the session grows: ${reason}`,
    help: advice,
  }),
});
