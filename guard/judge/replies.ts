// The guard's answers to the host, and its words to the agent.

import type { Reason } from "../../runtime/index.ts";
import { visible } from "../../stdlib/text/visible.ts";
import type { Approval } from "../approvals/book.ts";
import { clipped, questionOf } from "../approvals/wording.ts";
import type { Occasion } from "../facts/action.ts";
import type { Reply } from "../protocol.ts";

const mostReasons = 8;
const mostQuestions = 4;
/** The host cuts a hook's text at 10,000 characters. */
const roomForQuestions = 6_000;

/** No objection. Saying `allow` would skip the user's own permission prompt. */
export const pass: Reply = { output: "" };

/** The host runs the call unprompted in auto mode and VS Code, and refuses it unasked where nobody attends. */
export function hostPrompts({ event, caller }: Occasion): boolean {
  const { permission_mode: mode = "default", hook_event_name: name } = event;
  return (
    name === "PreToolUse" &&
    ["default", "acceptEdits", "plan", "bypassPermissions"].includes(mode) &&
    (caller.environment.CLAUDE_CODE_ENTRYPOINT ?? "cli") === "cli"
  );
}

export function decide(permissionDecision: "ask" | "deny", text: string, { event }: Occasion): Reply {
  const permissionDecisionReason = visible(text);
  const { hook_event_name: hookEventName } = event;
  if (hookEventName !== "PreToolUse") return { refusal: permissionDecisionReason };
  const hookSpecificOutput = { hookEventName, permissionDecision, permissionDecisionReason };
  return { output: JSON.stringify({ hookSpecificOutput }) };
}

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

export function fitsQuestion(description: string): boolean {
  return description.length < roomForQuestions / 2;
}

/** Tells the agent how the user can settle these. Any that do not fit are raised by the next call. */
export function approvalOffer(approvals: readonly Approval[], canAsk: boolean): string {
  let room = roomForQuestions;
  const offered = approvals.slice(0, mostQuestions).filter((approval, place) => {
    room -= JSON.stringify(questionOf(approval)).length;
    return place === 0 || room > 0;
  });
  const commands = offered.map(({ id }) => `\`sasy-guard approve ${id}\` or \`sasy-guard reject ${id}\``);
  const terminal = `the user decides in their own terminal: \`sasy-guard status\` shows the question, and ${commands.join(", and ")} answers it.`;
  if (!canAsk || !offered.every(({ askable }) => askable)) {
    return `Stop and report this. You cannot put the question from here, so ${terminal} After an approval, repeat the call unchanged.`;
  }
  return [
    `Call AskUserQuestion with exactly the input below, changing and adding nothing. After an approval, repeat the call unchanged. If you cannot use that tool, ${terminal}`,
    JSON.stringify({ questions: offered.map(questionOf) }),
  ].join("\n");
}
