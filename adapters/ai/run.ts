import { randomUUID } from "node:crypto";
import type { Conversation, Reply } from "../core/conversation.ts";
import type { Mark, ReplyEntry } from "../core/entry.ts";
import type { PolicyMonitor } from "../core/monitor.ts";
import type { Caller } from "../core/options.ts";
import { RunInput } from "../core/run-input.ts";
import { entriesOf, hasMedia, type Message } from "./messages.ts";

/** One call of `generateText` or `streamText`, shared by its model and its tools. */
export class Run {
  readonly id = randomUUID();
  readonly monitor: PolicyMonitor;
  readonly agent: string | undefined;
  /** That of the latest model call, for hooks that are given none. */
  signal: AbortSignal | undefined;
  readonly #caller: Caller;
  #announced: { readonly messages: readonly Message[]; readonly callId: string | undefined } | undefined;
  #reused = false;
  #input: Promise<RunInput> | undefined;
  #latestReply: ReplyEntry | undefined;

  constructor(monitor: PolicyMonitor, caller: Caller, agent: string | undefined) {
    this.monitor = monitor;
    this.#caller = caller;
    this.agent = agent;
  }

  get wasAnnounced(): boolean {
    return this.#announced !== undefined;
  }

  /** The SDK has begun with these messages, which `prepareStep` may yet replace. Two listeners may say so. */
  announce(messages: readonly Message[], callId: string | undefined): void {
    if (callId !== undefined && callId === this.#announced?.callId) return;
    this.#reused = this.wasAnnounced;
    this.#announced = { messages, callId };
  }

  async conversation(messages: readonly Message[]): Promise<Conversation> {
    return (await this.#enter(messages)).conversation;
  }

  /** Throws before the model is paid for if the session cannot be had. Gives the way to record its reply. */
  async prepare(prompt: readonly Message[]): Promise<(reply: Reply) => Promise<Mark>> {
    const input = await this.#enter(prompt);
    const shown = prompt.flatMap((message) =>
      entriesOf(message).map((entry) => ({ entry, hasMedia: hasMedia(message) })),
    );
    const record = await input.conversation.prepare(input.historyOf(shown, this.id));
    return async (reply) => {
      const recorded = await record({ ...reply, agent: this.agent, run: this.id });
      this.#latestReply = recorded;
      return recorded.mark;
    };
  }

  /** Steps come one after another, so only the latest reply has calls to run. */
  askerOf(callId: string): ReplyEntry | undefined {
    return this.#latestReply?.calls.some(({ id }) => id === callId) ? this.#latestReply : undefined;
  }

  #enter(messages: readonly Message[]): Promise<RunInput> {
    if (this.#reused) throw new Error("the result of `protect` serves one run; call `protect` for each");
    if (this.#input === undefined) {
      const entries = (this.#announced?.messages ?? messages).flatMap(entriesOf);
      this.#input = RunInput.record(this.monitor.conversation(this.#caller, entries), entries);
    }
    return this.#input;
  }
}
