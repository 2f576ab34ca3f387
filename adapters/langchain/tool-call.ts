import { AIMessage, type BaseMessage, type ToolCall, ToolMessage } from "@langchain/core/messages";
import type { Command } from "@langchain/langgraph";
import type { Answer } from "../../runtime/index.ts";
import type { Asking } from "../core/admission.ts";
import { argumentsOf } from "../core/arguments.ts";
import type { ReplyEntry } from "../core/entry.ts";
import type { Ask } from "../core/options.ts";
import type { MonitorServices } from "../core/services.ts";
import { replyEntry, withMark } from "./messages.ts";
import type { Step } from "./model-call.ts";
import { interopParseAsync, interrupt, isGraphBubbleUp, isInteropZodSchema } from "./sdk.ts";
import { offerToMiddleware } from "./tool-error.ts";
import { ToolWatch } from "./tool-watch.ts";

type Result = ToolMessage | Command;

interface Invocation<Tool> {
  readonly toolCall: ToolCall;
  readonly tool: Tool | undefined;
}

interface HookRequest<Tool> extends Invocation<Tool> {
  readonly state: { readonly messages: readonly BaseMessage[] };
  readonly runtime: { readonly signal?: AbortSignal | undefined };
}

/** LangGraph gives one resume value to every call that waits, and replays old ones, so each names its question. */
async function askByInterrupt(
  monitor: MonitorServices,
  { ask, isSettledBy }: Asking,
): Promise<Answer | undefined> {
  try {
    for (;;) {
      const { question, approved, by } =
        interrupt<Ask, Partial<Answer & Pick<Ask, "question">> | null>(ask) ?? {};
      if (typeof question !== "string") {
        monitor.warnOnce(`call \`${ask.id}\` still waits: resume with \`{ question, approved }\``);
      } else if (await isSettledBy(question)) return { approved: approved === true, by };
    }
  } catch (error) {
    if ((error as { lc_error_code?: string }).lc_error_code === "MISSING_CHECKPOINTER") return undefined;
    throw error;
  }
}

function askerOf(messages: readonly BaseMessage[], { id = "", name, args }: ToolCall): ReplyEntry {
  const asker = messages.findLast(
    (message) => AIMessage.isInstance(message) && message.tool_calls?.some((call) => call.id === id),
  );
  if (asker !== undefined) return replyEntry(asker as AIMessage);
  return { kind: "reply", text: "", calls: [{ id, tool: name, args }] };
}

export async function callTool<Tool extends object>(
  { conversation, run, agent }: Step,
  { toolCall, tool, state, runtime }: HookRequest<Tool>,
  invoke: (invocation: Invocation<Tool>) => Result | Promise<Result>,
): Promise<Result> {
  const { id = "", name } = toolCall;
  const schema = (tool as { schema?: unknown } | undefined)?.schema;
  const { checked, forTool } = await argumentsOf(toolCall.args, (raw) =>
    isInteropZodSchema(schema) ? interopParseAsync(schema, raw) : raw,
  );
  const watch = new ToolWatch(id);
  let thrown: unknown;
  const outcome = await conversation.runTool(
    { id, tool: name, args: checked, asker: askerOf(state.messages, toolCall), agent, run: run.id },
    {
      async run(allowed) {
        const args = forTool(allowed) as ToolCall["args"];
        try {
          const result = await invoke({
            toolCall: { ...toolCall, args },
            tool: tool && watch.over(tool, args),
          });
          watch.finish(result);
          return result;
        } catch (error) {
          thrown = error;
          throw error;
        }
      },
      describe: (result) => watch.describe(result),
      approval: (asking) => askByInterrupt(conversation.monitor, asking),
      suspends: isGraphBubbleUp,
      signal: runtime.signal,
    },
  );
  if (outcome.status === "returned") {
    return ToolMessage.isInstance(outcome.value) ? withMark(outcome.value, outcome.mark) : outcome.value;
  }
  if (outcome.status === "threw" && runtime.signal?.aborted) throw outcome.error;
  if (outcome.status === "threw" && outcome.error === thrown && thrown instanceof Error)
    throw offerToMiddleware(thrown);
  const message = new ToolMessage({ tool_call_id: id, name, content: outcome.text, status: "error" });
  return withMark(message, outcome.mark);
}
