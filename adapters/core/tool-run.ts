// One tool call from its check to the record of its outcome.
import { randomUUID } from "node:crypto";
import type { Decision, Message } from "../../runtime/index.ts";
import { Admission, type Admitted, type ApprovalFlow } from "./admission.ts";
import type { CallCheck } from "./call-check.ts";
import type { Mark } from "./entry.ts";
import type { Ask } from "./options.ts";
import { type ResultContent, readResult } from "./result.ts";
import { RunningCall } from "./running-call.ts";
import { denialText, messageOf } from "./text.ts";

export interface Handler<Value> {
  run(args: unknown): Value | Promise<Value>;
  /** For frameworks that wrap the handler's own value, or report a failure without throwing. */
  describe?(value: Value): ResultContent;
  readonly approval?: ApprovalFlow | undefined;
  /** Whether an error is the framework's way to suspend a run, which is no outcome. */
  suspends?(error: unknown): boolean;
}

export type Outcome<Value> = { readonly text: string; readonly mark?: Mark | undefined } & (
  | ({ readonly status: "returned"; readonly value: Value } & ResultContent)
  | { readonly status: "threw"; readonly error: unknown }
  | { readonly status: "denied"; readonly decision: Decision }
  | { readonly status: "paused"; readonly ask: Ask }
);

export function denied(tool: string, decision: Decision): Outcome<never> {
  return { status: "denied", decision, text: denialText(tool, decision) };
}

export async function recordOutcome(check: CallCheck, message: Omit<Message, "role">): Promise<void> {
  const { conversation, ledger: index, request, token, asker } = check;
  await index.record(
    { kind: "outcome", token, run: request.run, within: conversation.parent?.token, attempt: randomUUID() },
    { role: "tool", agent: request.agent, inputs: [asker.id], ...message },
  );
}

async function execute<Value>(
  running: RunningCall,
  args: unknown,
  handler: Handler<Value>,
): Promise<Outcome<Value>> {
  try {
    const value = await running.run(() => handler.run(args));
    return { status: "returned", value, ...(handler.describe ?? readResult)(value) };
  } catch (error) {
    return { status: "threw", error, text: messageOf(error) };
  }
}

async function runAdmitted<Value>(
  check: CallCheck,
  { start, args }: Extract<Admitted, { status: "admitted" }>,
  handler: Handler<Value>,
): Promise<Outcome<Value>> {
  const { conversation, ledger: index, request, asker, token } = check;
  const running = new RunningCall(conversation, request.id, token, start);
  const outcome = await execute(running, args, handler);
  if (outcome.status === "threw" && handler.suspends?.(outcome.error)) {
    await index.record({ kind: "suspension", token }, { role: "agent", inputs: [start] });
    throw outcome.error;
  }
  try {
    await running.settled();
    await recordOutcome(check, {
      text: outcome.text,
      metadata: outcome.status === "returned" ? outcome.metadata : undefined,
      [outcome.status === "returned" && !outcome.failed ? "resultOf" : "failureOf"]: check.toolCall,
      inputs: [...running.seen(index), asker.id],
    });
    return outcome;
  } catch (cause) {
    const text = `${request.tool} ran, but its outcome could not be recorded: ${messageOf(cause)}`;
    conversation.monitor.warn(text);
    // The model must not read what the graph does not know of.
    if (conversation.monitor.settings.observeOnly) return outcome;
    return { status: "threw", error: new Error(text, { cause }), text };
  }
}

export async function runTool<Value>(check: CallCheck, handler: Handler<Value>): Promise<Outcome<Value>> {
  const admitted = await new Admission(check).admit(handler.approval);
  if (admitted.status === "admitted") return runAdmitted(check, admitted, handler);
  if (admitted.status === "paused") return { ...admitted, text: "The call is waiting for approval." };
  const outcome = denied(check.request.tool, admitted.decision);
  await recordOutcome(check, { text: outcome.text });
  return outcome;
}
