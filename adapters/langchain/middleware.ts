import type { AgentMiddleware } from "langchain";
import { z } from "zod";
import { type Monitor, PolicyMonitor } from "../core/monitor.ts";
import type { Caller } from "../core/options.ts";
import { callback, validator } from "../core/validate.ts";
import { asInvoked, watchedMessages } from "./hook-messages.ts";
import { originsOf } from "./messages.ts";
import { callModel, type Step } from "./model-call.ts";
import { beginRun, type Run } from "./run.ts";
import { createMiddleware, StateSchema } from "./sdk.ts";
import { callTool } from "./tool-call.ts";

export interface MiddlewareOptions {
  /** Reads the identity from a request's `configurable`. The conversation is its `thread_id` unless given. */
  // biome-ignore lint/suspicious/noExplicitAny: LangChain's own type for `configurable`
  readonly caller?: ((configurable: Record<string, any>) => Caller | Promise<Caller>) | undefined;
  /** The `agent` of the replies and results. */
  readonly agent?: string | undefined;
}

const validateOptions = validator(
  z.strictObject({ caller: callback, agent: z.string() }).partial(),
  "options of the middleware",
);

interface Runtime {
  readonly configurable?: Record<string, unknown> | undefined;
}

/** Records an agent's messages and checks its tool calls. Put it last in `middleware`. */
export function sasyMiddleware(monitor: Monitor, options: MiddlewareOptions = {}): AgentMiddleware {
  validateOptions(options);
  const core = PolicyMonitor.of(monitor);

  async function callerOf({ configurable = {} }: Runtime): Promise<Caller> {
    // A caller that was looked up and not found must not become the default one.
    const caller: Caller =
      options.caller === undefined ? {} : ((await options.caller(configurable)) ?? { principal: null });
    return { ...caller, conversation: caller.conversation ?? configurable.thread_id?.toString() };
  }

  async function stepOf(saved: Run | undefined, runtime: Runtime): Promise<Step> {
    const caller = await callerOf(runtime);
    const conversation = core.conversation({
      ...caller,
      conversation: caller.conversation ?? saved?.conversation,
    });
    // A checkpoint may be older than the middleware.
    const run = saved ?? { id: conversation.id, conversation: conversation.id, cover: [] };
    return { conversation, run, agent: options.agent };
  }

  return createMiddleware({
    name: "sasy",
    stateSchema: new StateSchema({ messages: watchedMessages(), _sasy: z.custom<Run>().optional() }),
    async beforeAgent({ messages: current, _sasy: saved }, runtime) {
      const messages = asInvoked(current);
      const conversation = core.conversation(await callerOf(runtime), originsOf(messages));
      return { _sasy: await beginRun(conversation, messages, saved) };
    },
    wrapModelCall: async (request, handler) =>
      callModel(await stepOf(request.state._sasy, request.runtime), request, () => handler(request)),
    wrapToolCall: async (request, handler) =>
      callTool(await stepOf(request.state._sasy, request.runtime), request, (changes) =>
        handler({ ...request, ...changes }),
      ),
  });
}
