// The guard's words to the agent.
import type { Reason } from "../../../runtime/index.ts";
import type { Approval } from "../approvals/book.ts";
import { clipped } from "../approvals/wording.ts";
import type { Reply } from "../protocol.ts";

const mostReasons = 8;

/** No objection. Saying `allow` would skip the user's own permission prompt. */
export const pass: Reply = { output: "" };

export function listed(reasons: readonly Reason[]): string {
  const lines = reasons.slice(0, mostReasons).map(({ message, suggestion }) => {
    return `- ${clipped(message, 300)}${suggestion && `${/[.!?]$/.test(message) ? "" : "."} ${suggestion}`}`;
  });
  const more = reasons.length - mostReasons;
  return [...lines, ...(more > 0 ? [`- and ${more} more`] : [])].join("\n");
}

export function releaseOffer({ id }: Approval): string {
  return `Do not work around this. If the user wants this exact call to run, they can release it once with \`sasy-guard approve ${id}\` in their own terminal.`;
}

/** The end of a sentence that tells how the user settles these without the agent. */
export function terminalAnswer(approvals: readonly Approval[]): string {
  const commands = approvals.map(({ id }) => `\`sasy-guard approve ${id}\` or \`sasy-guard reject ${id}\``);
  return `the user decides in their own terminal: \`sasy-guard status\` shows the question, and ${commands.join(", and ")} answers it.`;
}

export function terminalOffer(approvals: readonly Approval[]): string {
  return `Stop and report this. You cannot put the question from here, so ${terminalAnswer(approvals)} After an approval, repeat the call unchanged.`;
}
