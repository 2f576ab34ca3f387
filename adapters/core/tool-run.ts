// One tool call from its admission to the record of its outcome.
import { randomUUID } from "node:crypto";
import type { Decision, Message } from "../../runtime/index.ts";
import type { Admitted } from "./admission.ts";
import type { CallCheck } from "./call-check.ts";
import { denialText, plainDenial } from "./denial.ts";
import type { Mark } from "./entry.ts";
import type { Ask } from "./options.ts";
import { type ResultContent, readResult } from "./result.ts";
import { RunningCall } from "./running-call.ts";
import type { MonitorServices } from "./services.ts";
import type { SessionIndex } from "./session-index.ts";
import { messageOf } from "./text.ts";

export interface Handler<Value> {
  run(args: unknown): Value | Promise<Value>;
  /** For frameworks that wrap the handler's own value, or report a failure without throwing. */
  describe?(value: Value): ResultContent;
  /** Whether an error is the framework's way to suspend a run, which is no outcome. */
  suspends?(error: unknown): boolean;
  /** Aborts when the run is stopped. */
  readonly signal?: AbortSignal | undefined;
}

export type Outcome<Value> = { readonly text: string; readonly mark?: Mark | undefined } & (
  | ({ readonly status: "returned"; readonly value: Value } & ResultContent)
  | { readonly status: "threw"; readonly error: unknown }
  | { readonly status: "denied"; readonly decision: Decision }
  | { readonly status: "paused"; readonly ask: Ask }
);

export function denied(monitor: MonitorServices, tool: string, decision: Decision): Outcome<never> {
  const { plain, withheld } = plainDenial(decision);
  for (const message of withheld) monitor.warn(`the call to \`${tool}\` was denied. ${message}`);
  return { status: "denied", decision: plain, text: denialText(tool, plain) };
}

export async function recordOutcome(
  { conversation, request, token, asker }: CallCheck,
  index: SessionIndex,
  message: Omit<Message, "role">,
): Promise<void> {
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
    handler.signal?.throwIfAborted();
    const value = await running.run(() => handler.run(args));
    return { status: "returned", value, ...(handler.describe ?? readResult)(value) };
  } catch (error) {
    return { status: "threw", error, text: messageOf(error) };
  }
}

/** Calls the handler before it returns. */
export async function runAdmitted<Value>(
  check: CallCheck,
  { start, args }: Extract<Admitted, { status: "admitted" }>,
  handler: Handler<Value>,
): Promise<Outcome<Value>> {
  const { conversation, request, asker, token } = check;
  const running = new RunningCall(conversation, request.id, token, start);
  const executing = execute(running, args, handler);
  const isSuspension = (outcome: Outcome<Value>) =>
    outcome.status === "threw" && handler.suspends?.(outcome.error) === true;
  try {
    // In use, the session stays open while the handler is at work.
    await conversation.use(async (index) => {
      const outcome = await executing;
      if (isSuspension(outcome)) {
        await index.record({ kind: "suspension", token }, { role: "agent", inputs: [start] });
        return;
      }
      await running.settled();
      const returned = outcome.status === "returned" ? outcome : undefined;
      await recordOutcome(check, index, {
        text: outcome.text,
        metadata: returned?.metadata,
        [returned?.failed === false ? "resultOf" : "failureOf"]: check.toolCall,
        inputs: [...running.seen(index), asker.id],
      });
    });
  } catch (cause) {
    await executing;
    const text = `${request.tool} ran, but its outcome could not be recorded`;
    conversation.monitor.warn(`${text}: ${messageOf(cause)}`);
    // The model must not read what the graph does not know of.
    if (!conversation.monitor.settings.observeOnly) return { status: "threw", error: new Error(text), text };
  }
  const outcome = await executing;
  if (outcome.status === "threw" && isSuspension(outcome)) throw outcome.error;
  return outcome;
}

/** The outcome of a call that does not run now. */
export async function turnAway(
  check: CallCheck,
  admitted: Exclude<Admitted, { status: "admitted" }>,
): Promise<Outcome<never>> {
  if (admitted.status === "paused") return { ...admitted, text: "The call is waiting for approval." };
  const { conversation, index, request } = check;
  const outcome = denied(conversation.monitor, request.tool, admitted.decision);
  await recordOutcome(check, index, { text: outcome.text }).catch((error: unknown) =>
    conversation.monitor.warn(`the denial of \`${request.tool}\` could not be recorded: ${messageOf(error)}`),
  );
  return outcome;
}
