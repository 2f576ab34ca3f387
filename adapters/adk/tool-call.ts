import type { BaseTool, Context, RunAsyncToolRequest } from "@google/adk";
import { argumentsOf } from "../core/arguments.ts";
import type { Conversation } from "../core/conversation.ts";
import type { ReplyEntry } from "../core/entry.ts";
import type { Ask } from "../core/options.ts";
import { readResult } from "../core/result.ts";
import { createEvent, createEventActions, isFunctionTool } from "./sdk.ts";

export interface GuardedCall extends RunAsyncToolRequest {
  readonly conversation: Conversation;
  readonly tool: BaseTool;
  readonly asker: ReplyEntry;
  run(args: Record<string, unknown>): Promise<unknown>;
}

const waiting = { error: "The call is waiting for approval." };
const refused = { error: "The call was refused and did not run." };

async function pause({ tool, toolContext }: GuardedCall, ask: Ask | undefined): Promise<unknown> {
  const { invocationContext, functionCallId: id, actions } = toolContext;
  const { invocationId, branch, session, sessionService } = invocationContext;
  toolContext.requestConfirmation({ hint: ask?.reasons.join("\n") ?? `Approve ${tool.name}?`, payload: ask });
  actions.skipSummarization = true;
  // ADK resumes only a call whose response asked for the confirmation, yet drops that response.
  // It is saved here, with no role, which keeps it from the model.
  const event = createEvent({
    invocationId,
    branch,
    author: toolContext.agentName,
    content: { parts: [{ functionResponse: { id, name: tool.name, response: waiting } }] },
    actions: createEventActions({ requestedToolConfirmations: { ...actions.requestedToolConfirmations } }),
  });
  await sessionService?.appendEvent({ session, event });
  return waiting;
}

/** A handler that asks for a confirmation or a credential returns without having done its work. */
function isWaiting({ actions, functionCallId = "" }: Context): boolean {
  return (
    functionCallId in actions.requestedToolConfirmations || functionCallId in actions.requestedAuthConfigs
  );
}

export async function callTool(call: GuardedCall): Promise<unknown> {
  const { conversation, tool, args, toolContext, asker } = call;
  const { functionCallId: id = "", toolConfirmation: confirmation, invocationContext } = toolContext;
  const { checked, forTool } = await argumentsOf(args, (raw) =>
    // biome-ignore lint/complexity/useLiteralKeys: the schema is private, and this is how the tool applies it
    isFunctionTool(tool) ? tool["validateArgs"](raw) : raw,
  );
  const { agent, invocationId: run } = invocationContext;
  const request = { id, tool: tool.name, args: checked, asker, agent: agent?.name, run };
  // A workflow's tool node has no reply that made its call, and passes no confirmation on.
  const canAsk = conversation.canPause(request);

  if (confirmation?.confirmed !== true && (await tool.checkRequireConfirmation(args, toolContext))) {
    if (confirmation === undefined) {
      return pause(call, canAsk ? await conversation.previewAsk(request) : undefined);
    }
    await conversation.dismiss(request, refused.error);
    return refused;
  }
  const outcome = await conversation.runTool(request, {
    run: (allowed) => call.run(forTool(allowed) as typeof args),
    describe: (value) => ({ ...readResult(value), ...(isWaiting(toolContext) && { failed: true }) }),
    signal: toolContext.abortSignal,
    approval({ resumed }) {
      if (confirmation === undefined) return canAsk ? "pause" : undefined;
      const { by } = (confirmation.payload ?? {}) as { by?: string };
      return resumed ? { approved: confirmation.confirmed, by } : undefined;
    },
  });
  if (outcome.status === "returned") return outcome.value;
  if (outcome.status === "threw") throw outcome.error;
  return outcome.status === "paused" ? pause(call, outcome.ask) : { error: outcome.text };
}
