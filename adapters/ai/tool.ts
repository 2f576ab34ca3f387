import { types } from "node:util";
import type { ModelMessage, Tool, ToolExecutionOptions } from "ai";
import type { ToolRequest } from "../core/call-check.ts";
import type { Conversation } from "../core/conversation.ts";
import { approvedAsker } from "./messages.ts";
import type { Run } from "./run.ts";

interface Located {
  readonly conversation: Conversation;
  readonly request: ToolRequest | undefined;
  /** The history ends with an approval of this call. */
  readonly approved: boolean;
}

async function finalValue(output: unknown, onPreliminary?: (value: unknown) => void): Promise<unknown> {
  if (typeof output !== "object" || output === null || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>) onPreliminary?.(last);
  return last;
}

/** Only a wrapper around `execute` can block: the SDK swallows what its callbacks throw. */
export function protectTool(run: Run, name: string, tool: Tool): Tool {
  async function locate(args: unknown, id: string, messages: readonly ModelMessage[]): Promise<Located> {
    const conversation = await run.conversation(messages);
    const earlier = approvedAsker(messages, id);
    const asker = earlier ?? run.askerOf(id);
    const request = asker && { id, tool: name, args, asker, agent: run.agent, run: run.id };
    return { conversation, request, approved: earlier !== undefined };
  }

  async function execute(
    input: unknown,
    options: ToolExecutionOptions,
    onPreliminary?: (value: unknown) => void,
  ): Promise<unknown> {
    const { conversation, request, approved } = await locate(input, options.toolCallId, options.messages);
    const handler = (args: unknown) => finalValue(tool.execute?.(args, options), onPreliminary);
    if (request === undefined) {
      const problem = `The call to ${name} cannot be checked: its model did not come from the same \`protect\``;
      run.monitor.warn(problem);
      if (run.monitor.settings.observeOnly) return handler(input);
      throw new Error(problem);
    }
    const outcome = await conversation.runTool(request, {
      run: handler,
      // The history comes from the client, so its approval counts only for a question that the session has open.
      approval: ({ resumed }) => (approved && resumed ? { approved } : undefined),
    });
    if (outcome.status === "returned") return outcome.value;
    throw outcome.status === "threw" ? outcome.error : new Error(outcome.text);
  }

  function stream(input: unknown, options: ToolExecutionOptions): AsyncIterable<unknown> {
    return new ReadableStream({
      async start(output) {
        await execute(input, options, (value) => output.enqueue(value));
        output.close();
      },
    });
  }

  return {
    ...tool,
    providerOptions: { ...tool.providerOptions, sasy: { run: run.id } },
    execute: types.isGeneratorFunction(tool.execute) ? stream : (input, options) => execute(input, options),
    async needsApproval(input, options) {
      const { conversation, request, approved } = await locate(input, options.toolCallId, options.messages);
      // The SDK asks again on a resume, and refuses the call if the answer is no.
      if (request !== undefined && approved) return conversation.isPending(request);
      const canAsk = request !== undefined && conversation.canPause(request);
      if (canAsk && (await conversation.previewAsk(request)) !== undefined) return true;
      const { needsApproval = false } = tool;
      return typeof needsApproval === "function" ? needsApproval(input, options) : needsApproval;
    },
  } as Tool;
}
