import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import { type ToolCall, ToolMessage } from "@langchain/core/messages";
import { mergeConfigs, type Runnable, type RunnableConfig } from "@langchain/core/runnables";
import type { ResultContent } from "../core/result.ts";
import { RunningCall } from "../core/running-call.ts";
import { textOf } from "../core/text.ts";
import { origins } from "../core/unattributed.ts";
import { readToolMessage } from "./results.ts";
import { isCommand } from "./sdk.ts";
import { asError } from "./tool-error.ts";

/** Hears a tool stream its output, and stops the tools of a graph that runs inside it with no middleware. */
class HandlerWatch extends BaseCallbackHandler {
  readonly name = "sasy";
  override readonly raiseError = true;
  override readonly awaitHandlers = true;
  readonly #call = RunningCall.current();
  readonly #namespace: unknown;

  constructor({ metadata }: RunnableConfig) {
    super();
    this.#namespace = metadata?.langgraph_checkpoint_ns;
  }

  override async handleToolEvent(): Promise<void> {
    await this.#call?.showPartial();
  }

  override handleToolStart(
    ...[, , , , , metadata, name]: Parameters<NonNullable<BaseCallbackHandler["handleToolStart"]>>
  ): void {
    const call = RunningCall.current();
    // A checked tool has a running call of its own.
    if (call === undefined || call !== this.#call || metadata?.langgraph_checkpoint_ns === this.#namespace)
      return;
    call.readUnattributed(origins.subAgent);
    call.conversation.monitor.requireAccepted(name ?? "", "its agent has no `sasyMiddleware`");
  }
}

/** What a tool writes to the run's custom stream is partial output too. */
function watchedWriter({ writer }: RunnableConfig & { writer?: (chunk: unknown) => void }): object {
  const call = RunningCall.current();
  if (writer === undefined || call === undefined) return {};
  return {
    writer(chunk: unknown) {
      void call.showPartial();
      writer(chunk);
    },
  };
}

/** Sees what happens at the tool itself, beneath any middleware that comes after ours. */
export class ToolWatch {
  readonly #callId: string;
  #watching = false;
  #reached = false;
  #returned: ResultContent | undefined;

  constructor(callId: string) {
    this.#callId = callId;
  }

  over<Tool extends object>(tool: Tool, args: unknown): Tool {
    const allowed = textOf(args);
    this.#watching = true;
    const invoke = async (call: ToolCall, config: RunnableConfig): Promise<unknown> => {
      if (textOf(call.args) !== allowed || this.#returned?.failed === false) {
        throw new Error(
          "A middleware changed or repeated the call after its check; put `sasyMiddleware` last",
        );
      }
      this.#reached = true;
      const { callbacks } = mergeConfigs(config, { callbacks: [new HandlerWatch(config)] });
      const output = await (tool as Runnable)
        .invoke(call, { ...config, ...watchedWriter(config), callbacks })
        .catch((error: unknown) => {
          throw asError(error);
        });
      this.#returned = this.#read(output);
      return output;
    };
    return Object.create(tool, { invoke: { value: invoke } });
  }

  /** A later middleware may have answered from a cache, or run another tool. */
  finish(result: unknown): void {
    if (this.#watching && !this.#reached && !this.#read(result).failed) {
      RunningCall.current()?.readUnattributed(origins.bypassed);
    }
  }

  describe(result: unknown): ResultContent {
    const read = this.#read(result);
    return this.#returned ?? { ...read, failed: read.failed || this.#watching };
  }

  #read(output: unknown): ResultContent {
    const message = isCommand(output) ? this.#messageIn(output.update) : output;
    if (!ToolMessage.isInstance(message)) return { text: textOf(message), failed: false };
    return readToolMessage(message);
  }

  #messageIn(update: unknown): unknown {
    const { messages }: { messages?: unknown } = Array.isArray(update)
      ? Object.fromEntries(update)
      : (update ?? {});
    return [messages]
      .flat()
      .find((message) => ToolMessage.isInstance(message) && message.tool_call_id === this.#callId);
  }
}
