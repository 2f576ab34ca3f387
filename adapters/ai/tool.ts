import { types } from "node:util";
import type { ModelMessage, Tool } from "ai";
import type { Gate } from "../core/admission.ts";
import type { ToolRequest } from "../core/call-check.ts";
import type { Conversation, DecidedCall } from "../core/conversation.ts";
import { RunningCall } from "../core/running-call.ts";
import type { Outcome } from "../core/tool-run.ts";
import { beforeExecute } from "./listeners.ts";
import { approvedAsker } from "./messages.ts";
import type { Run } from "./run.ts";

type Options = Parameters<NonNullable<Tool["execute"]>>[1];
type Show = (value: unknown) => void;

interface Located {
  readonly conversation: Conversation;
  readonly request: ToolRequest | undefined;
  /** The history ends with an approval of this call. */
  readonly approved: boolean;
}

function isStream(output: unknown): output is AsyncIterable<unknown> {
  return typeof output === "object" && output !== null && Symbol.asyncIterator in output;
}

async function finalValue(output: unknown, show: Show | undefined): Promise<unknown> {
  if (!isStream(output)) return output;
  let last: unknown;
  for await (last of output) {
    if (show === undefined) continue;
    await RunningCall.current()?.showPartial();
    show(last);
  }
  return last;
}

function streamOf(work: (show: Show) => Promise<unknown>): AsyncIterable<unknown> {
  return new ReadableStream({
    async start(output) {
      await work((value) => output.enqueue(value));
      output.close();
    },
  });
}

function returnedBy(outcome: Outcome<unknown>): unknown {
  if (outcome.status === "returned") return outcome.value;
  throw outcome.status === "threw" ? outcome.error : new Error(outcome.text);
}

/** The history comes from the client, so its approval counts only for a question that the session has open. */
function gateOf({ approved }: Located, signal: AbortSignal | undefined): Gate {
  return { signal, approval: ({ resumed }) => (approved && resumed ? { approved } : undefined) };
}

/** Only a wrapper around `execute` can block: the SDK swallows what its callbacks throw. */
export function protectTool(run: Run, name: string, tool: Tool): Tool {
  const isGenerator = types.isGeneratorFunction(tool.execute);
  const { needsApproval = false } = tool;
  const needsOwnApproval = typeof needsApproval === "function" ? needsApproval : () => needsApproval;
  const decided = new WeakMap<object, DecidedCall>();

  async function locate(args: unknown, id: string, messages: readonly ModelMessage[]): Promise<Located> {
    const conversation = await run.conversation(messages);
    const earlier = approvedAsker(messages, id);
    const asker = earlier ?? run.askerOf(id);
    const request = asker && { id, tool: name, args, asker, agent: run.agent, run: run.id };
    return { conversation, request, approved: earlier !== undefined };
  }

  async function checkAndRun(input: unknown, options: Options, show?: Show): Promise<unknown> {
    const located = await locate(input, options.toolCallId, options.messages);
    const { conversation, request, approved } = located;
    const handler = (args: unknown) => finalValue(tool.execute?.(args, options), show);
    if (request === undefined) {
      const problem = `The call to ${name} cannot be checked: its model did not come from the same \`protect\``;
      run.monitor.warn(problem);
      if (run.monitor.settings.observeOnly) return handler(input);
      throw new Error(problem);
    }
    const refusal = approved ? await conversation.whyNotPending(request) : undefined;
    if (refusal !== undefined) throw new Error(refusal);
    return returnedBy(
      await conversation.runTool(request, { ...gateOf(located, options.abortSignal), run: handler }),
    );
  }

  /** The SDK must know at once whether the value is a stream, and here the handler can be called at once. */
  function runDecided(call: DecidedCall, options: Options): unknown {
    let show: Show | undefined;
    let streams = false;
    const outcome = call({
      signal: options.abortSignal,
      run(args) {
        const output = tool.execute?.(args, options);
        streams = isStream(output);
        return finalValue(output, (value) => show?.(value));
      },
    }).then(returnedBy);
    if (!streams) return outcome;
    return streamOf((enqueue) => {
      show = enqueue;
      return outcome;
    });
  }

  return {
    ...tool,
    providerOptions: { ...tool.providerOptions, sasy: { run: run.id } },
    execute(input, options) {
      const call = decided.get(input);
      decided.delete(input);
      if (call !== undefined) return runDecided(call, options);
      return isGenerator
        ? streamOf((show) => checkAndRun(input, options, show))
        : checkAndRun(input, options);
    },
    async needsApproval(input, options) {
      const located = await locate(input, options.toolCallId, options.messages);
      const { conversation, request, approved } = located;
      if (request === undefined) return needsOwnApproval(input, options);
      if (!approved) {
        const asks = conversation.canPause(request) && (await conversation.previewAsk(request)) !== undefined;
        if (asks || (await needsOwnApproval(input, options))) return true;
      }
      // Only a plain function leaves it open whether it gives a stream.
      if (!isGenerator && !types.isAsyncFunction(tool.execute)) {
        beforeExecute(input, async (signal = run.signal) => {
          const refusal = approved ? await conversation.whyNotPending(request) : undefined;
          if (refusal !== undefined) decided.set(input, () => Promise.reject(new Error(refusal)));
          else decided.set(input, await conversation.decide(request, gateOf(located, signal)));
        });
      }
      // Version 6 asks again on a resume, and takes a no for the person's refusal.
      return approved;
    },
  } as Tool;
}
