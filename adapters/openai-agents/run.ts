import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import type { Agent, ModelRequest } from "@openai/agents";
import type { ToolRequest } from "../core/call-check.ts";
import type { Conversation } from "../core/conversation.ts";
import type { Entry, Mark, ProposedCall, ReplyEntry } from "../core/entry.ts";
import type { PolicyMonitor } from "../core/monitor.ts";
import type { Caller } from "../core/options.ts";
import { RunInput } from "../core/run-input.ts";
import { type Item, itemsOf, replyOf, shownIn } from "./items.ts";

// biome-ignore lint/suspicious/noExplicitAny: the SDK's own type for any agent
export type AnyAgent = Agent<any, any>;

export interface RunSettings {
  readonly monitor: PolicyMonitor;
  readonly caller: Caller;
  /** Whether its interruptions reach the application, and not just a handler. */
  readonly reachesUser?: boolean | undefined;
  /** A guardrail or a filter of another run started it, so no person wrote its input. */
  readonly isAside?: boolean | undefined;
}

/** Where in a protected run the current code is. */
export interface Place {
  /** In a run, outside its handlers and models. */
  readonly run?: Run | undefined;
  /** The settings for a run that starts here, or nothing if it is none of ours. */
  nested(): RunSettings | undefined;
  /** Hears the result of such a run. */
  onResult?(result: { readonly interruptions?: readonly unknown[] | undefined }): void;
}

export const places = new AsyncLocalStorage<Place | undefined>();

/** One call of `Runner.run`, through all its hand-offs. */
export class Run {
  readonly id = randomUUID();
  readonly settings: RunSettings;
  readonly signal: AbortSignal | undefined;
  /** The names of the function tools that it checks. */
  readonly checked = new Set<string>();
  agent: AnyAgent;
  ended = false;
  #conversation: Conversation | undefined;
  #announced: readonly Item[] | undefined;
  #input: Promise<RunInput> | undefined;
  #latestReply: ReplyEntry | undefined;
  #resumedReply: ReplyEntry | undefined;

  constructor(settings: RunSettings, agent: AnyAgent, signal: AbortSignal | undefined) {
    this.settings = settings;
    this.agent = agent;
    this.signal = signal;
  }

  get monitor(): PolicyMonitor {
    return this.settings.monitor;
  }

  /** With the name that its conversation has by now. */
  get caller(): Caller {
    return this.#conversation?.caller ?? this.settings.caller;
  }

  /** Turns come one after another, so only the latest reply has calls to run. */
  get calls(): readonly ProposedCall[] {
    return this.#latestReply?.calls ?? [];
  }

  /** Whether those calls were made before the run was interrupted. */
  get isResuming(): boolean {
    return this.#resumedReply !== undefined && this.#resumedReply === this.#latestReply;
  }

  /** The run has begun with these items, which a filter may yet replace. */
  announce(items: readonly Item[]): void {
    this.#announced ??= [...items];
  }

  resume(history: readonly Item[], lastReply: readonly Item[]): void {
    this.announce([...history, ...lastReply]);
    this.#latestReply = replyOf(lastReply);
    this.#resumedReply = this.#latestReply;
  }

  async conversation(): Promise<Conversation> {
    return (await this.#enter()).conversation;
  }

  requestFor(call: ProposedCall): ToolRequest | undefined {
    const asker = this.#latestReply;
    if (!asker?.calls.some(({ id }) => id === call.id)) return undefined;
    return { ...call, asker, agent: this.agent.name, run: this.id };
  }

  /** Throws before the model is paid for if the session cannot be had. Gives the way to record its reply. */
  async prepare(request: ModelRequest): Promise<(output: readonly Item[]) => Promise<Mark>> {
    const items = itemsOf(request.input);
    this.announce(items);
    const input = await this.#enter();
    const sources = { sourceIds: input.cover, run: this.id };
    const history = input.historyOf(shownIn(items, this.monitor.settings.unchecked), this.id);
    const text = request.systemInstructions;
    if (text) history.unshift({ kind: "system", text, ...(text !== this.agent.instructions && sources) });
    if ((request.previousResponseId ?? request.conversationId) !== undefined) {
      // The provider adds a history that may be any part of the session.
      history.unshift({
        kind: "derived",
        role: "agent",
        text: "",
        handle: randomUUID(),
        uncertain: true,
        ...sources,
      });
    }
    const record = await input.conversation.prepare(history);
    return async (output) => {
      const recorded = await record({ ...replyOf(output), agent: this.agent.name, run: this.id });
      this.#latestReply = recorded;
      return recorded.mark;
    };
  }

  #enter(): Promise<RunInput> {
    if (this.#input !== undefined) return this.#input;
    const { monitor, caller, isAside } = this.settings;
    const entries = shownIn(this.#announced ?? [], monitor.settings.unchecked).map(({ entry }): Entry => {
      if (!isAside || entry.kind !== "user" || entry.mark !== undefined) return entry;
      return { kind: "derived", role: "agent", text: entry.text, run: this.id, uncertain: true };
    });
    this.#conversation = monitor.conversation(caller, entries);
    this.#input = RunInput.record(this.#conversation, entries);
    return this.#input;
  }
}
