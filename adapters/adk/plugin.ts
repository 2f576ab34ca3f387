import { randomUUID } from "node:crypto";
import type {
  BaseTool,
  ReadonlyContext as CallerContext,
  Context,
  InvocationContext,
  LlmRequest,
  LlmResponse,
  BasePlugin as Plugin,
  RunAsyncToolRequest,
} from "@google/adk";
import { z } from "zod";
import type { Conversation, ProviderResult } from "../core/conversation.ts";
import type { ReplyEntry } from "../core/entry.ts";
import { type Monitor, PolicyMonitor } from "../core/monitor.ts";
import type { Caller } from "../core/options.ts";
import { messageOf } from "../core/text.ts";
import { callback, validator } from "../core/validate.ts";
import { historyOf, instructionsOf } from "./request.ts";
import { BasePlugin, getFunctionCalls, isLlmAgent, ReadonlyContext } from "./sdk.ts";
import { delegate, opaqueAgents, outerInvocations, watchRunners } from "./sub-agents.ts";
import { callTool } from "./tool-call.ts";
import { isOnBranch, rememberEvents, replyEntry, Transcript } from "./transcript.ts";

export interface PluginOptions {
  /** Adds to a request's identity. The principal is its `userId` and the conversation its session unless given. */
  readonly caller?: ((context: CallerContext) => Caller | Promise<Caller>) | undefined;
}

interface ModelCall {
  /** Read after the call, since an agent's own callbacks change it after ours. */
  readonly request: LlmRequest;
  /** As they were before those callbacks. */
  readonly instructions: string;
  /** A streamed call may give its text and its calls as separate replies. */
  readonly replies: ReplyEntry[];
  /** Those of chunks that are not recorded themselves, which count for the next reply. */
  readonly providerResults: ProviderResult[];
}

const validateOptions = validator(z.strictObject({ caller: callback }).partial(), "options of the plugin");
const pluginName = "sasy";
const guarded = new WeakSet<BaseTool>();

function providerResultsOf({ content, groundingMetadata }: LlmResponse): ProviderResult[] {
  const parts = content?.parts ?? [];
  return [
    ...parts.flatMap(({ codeExecutionResult: value }) => (value ? [{ tool: "codeExecution", value }] : [])),
    ...parts.flatMap(({ toolResponse: value }) => (value ? [{ tool: value.toolType ?? "tool", value }] : [])),
    ...(Object.keys(groundingMetadata ?? {}).length > 0
      ? [{ tool: "grounding", value: groundingMetadata }]
      : []),
  ];
}

class SasyPlugin extends BasePlugin {
  readonly #monitor: PolicyMonitor;
  readonly #options: PluginOptions;
  readonly #modelCalls = new WeakMap<InvocationContext, ModelCall>();

  constructor(monitor: PolicyMonitor, options: PluginOptions) {
    super(pluginName);
    this.#monitor = monitor;
    this.#options = options;
  }

  /**
   * The check goes around `runAsync`, because other callbacks may change the arguments or the result on either
   * side of ours. The wrapper stays on the tool, and does nothing under a runner that lacks the plugin.
   */
  static #guard(tool: BaseTool): void {
    if (guarded.has(tool)) return;
    const runAsync = tool.runAsync.bind(tool);
    tool.runAsync = (request) => {
      const plugin = request.toolContext?.invocationContext?.pluginManager?.getPlugin(pluginName);
      return plugin instanceof SasyPlugin ? plugin.#runTool(tool, request, runAsync) : runAsync(request);
    };
    guarded.add(tool);
  }

  override async beforeRunCallback({
    invocationContext,
  }: {
    invocationContext: InvocationContext;
  }): Promise<undefined> {
    const { liveRequestQueue, agent } = invocationContext;
    if (liveRequestQueue !== undefined) this.#monitor.requireAccepted("runLive", "it has no model callbacks");
    for (const { name } of agent === undefined ? [] : opaqueAgents(agent.rootAgent)) {
      this.#monitor.warnOnce(
        `what the agent \`${name}\` does is not checked, and what it says is unattributed`,
      );
    }
  }

  override async beforeContextCompaction(params: { invocationContext: InvocationContext }): Promise<void> {
    rememberEvents(params.invocationContext.session);
  }

  override async beforeModelCallback(params: {
    callbackContext: Context;
    llmRequest: LlmRequest;
  }): Promise<undefined> {
    const { llmRequest: request } = params;
    const { invocationContext: invocation } = params.callbackContext;
    if (isLlmAgent(invocation.agent) && invocation.agent.codeExecutor !== undefined) {
      this.#monitor.requireAccepted("codeExecutor", "the code that it runs is no tool call");
    }
    for (const name of (request.config?.tools ?? []).flatMap(Object.keys)) {
      if (name !== "functionDeclarations") this.#monitor.requireAccepted(name, "the provider runs it");
    }
    for (const tool of Object.values(request.toolsDict)) SasyPlugin.#guard(tool);
    await (await this.#conversation(invocation)).open();
    this.#modelCalls.set(invocation, {
      request,
      instructions: instructionsOf(request),
      replies: [],
      providerResults: [],
    });
  }

  override async afterModelCallback(params: {
    callbackContext: Context;
    llmResponse: LlmResponse;
  }): Promise<undefined> {
    const { llmResponse: response } = params;
    const { invocationContext: invocation } = params.callbackContext;
    const modelCall = this.#modelCalls.get(invocation);
    const functionCalls = (response.content?.parts ?? []).flatMap(({ functionCall }) => functionCall ?? []);
    modelCall?.providerResults.push(...providerResultsOf(response));
    // ADK runs even the calls of a partial response.
    if (modelCall === undefined || !response.content || (response.partial && functionCalls.length === 0))
      return;
    // ADK keeps an ID with this prefix from the provider.
    for (const call of functionCalls) call.id ||= `adk-${randomUUID()}`;
    const { text, calls } = replyEntry(response);
    const history = [...historyOf(invocation, modelCall, outerInvocations()), ...modelCall.replies];
    const record = await (await this.#conversation(invocation)).prepare(history);
    const reply = await record({
      text,
      calls,
      agent: invocation.agent?.name,
      run: invocation.invocationId,
      providerResults: modelCall.providerResults.splice(0),
    });
    modelCall.replies.push(reply);
    response.customMetadata = { ...response.customMetadata, sasy: reply.mark };
  }

  /** A resumed call and a workflow's tool node come with no model call. */
  override async beforeToolCallback({ tool }: { tool: BaseTool }): Promise<undefined> {
    SasyPlugin.#guard(tool);
  }

  async #runTool(
    tool: BaseTool,
    request: RunAsyncToolRequest,
    runAsync: BaseTool["runAsync"],
  ): Promise<unknown> {
    const { invocationContext: invocation, functionCallId = "" } = request.toolContext;
    const located = async () => {
      const conversation = await this.#conversation(invocation);
      return { conversation, asker: await this.#askerOf(conversation, invocation, functionCallId) };
    };
    const { conversation, asker } = await located().catch((error: unknown) => {
      // ADK gives the model a tool's error.
      this.#monitor.warn(`the call to \`${tool.name}\` could not be checked: ${messageOf(error)}`);
      throw new Error(`The call to ${tool.name} could not be checked and did not run`);
    });
    return callTool({
      ...request,
      conversation,
      tool,
      asker,
      run: (args) => delegate(this, tool, invocation, () => runAsync({ ...request, args })),
    });
  }

  async #askerOf(conversation: Conversation, invocation: InvocationContext, id: string): Promise<ReplyEntry> {
    const { agent, session, branch, invocationId: run } = invocation;
    const reply = this.#modelCalls
      .get(invocation)
      ?.replies.findLast(({ calls }) => calls.some((call) => call.id === id));
    if (reply !== undefined) return reply;
    const event = session.events.findLast(
      (event) =>
        event.author === agent?.name &&
        isOnBranch(event, branch) &&
        getFunctionCalls(event).some((call) => call.id === id),
    );
    if (event !== undefined) return replyEntry(event);
    // Code made the call, from anything that came before it.
    const transcript = new Transcript(session);
    const sources = () => transcript.entriesOf(transcript.events);
    const { marks } = await conversation.place([
      { kind: "derived", role: "agent", text: "", handle: randomUUID(), sources, run },
    ]);
    return { kind: "reply", text: "", calls: [], mark: marks[0] };
  }

  async #conversation(invocation: InvocationContext): Promise<Conversation> {
    const { appName, userId, id } = invocation.session;
    const caller = await this.#options.caller?.(new ReadonlyContext(invocation));
    const conversation = caller?.conversation ?? [appName, userId, id].map(encodeURIComponent).join("/");
    return this.#monitor.conversation({ principal: userId, ...caller, conversation });
  }
}

/** Records a runner's events and checks its tool calls. Put it first in `plugins`. */
export function sasyPlugin(monitor: Monitor, options: PluginOptions = {}): Plugin {
  validateOptions(options);
  watchRunners();
  return new SasyPlugin(PolicyMonitor.of(monitor), options);
}
