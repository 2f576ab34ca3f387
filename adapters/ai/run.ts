import { randomUUID } from "node:crypto";
import type { Conversation, Reply } from "../core/conversation.ts";
import type { Entry, Mark, ReplyEntry } from "../core/entry.ts";
import { append } from "../core/lists.ts";
import type { PolicyMonitor } from "../core/monitor.ts";
import type { Caller } from "../core/options.ts";
import { entriesOf, hasMedia, type Message } from "./messages.ts";

/** What the application passed to the SDK, once recorded. */
interface Input {
  readonly conversation: Conversation;
  readonly cover: readonly string[];
  /** The marks of its system and user messages, by kind and text, since the SDK gives them no ID. */
  readonly prompts: ReadonlyMap<string, readonly Mark[]>;
}

function promptKey({ kind, text }: Entry): string | undefined {
  return kind === "user" || kind === "system" ? `${kind}:${text}` : undefined;
}

/** One call of `generateText` or `streamText`, shared by its model and its tools. */
export class Run {
  readonly id = randomUUID();
  readonly monitor: PolicyMonitor;
  readonly agent: string | undefined;
  readonly #caller: Caller;
  #announced: readonly Message[] | undefined;
  #reused = false;
  #input: Promise<Input> | undefined;
  #latestReply: ReplyEntry | undefined;

  constructor(monitor: PolicyMonitor, caller: Caller, agent: string | undefined) {
    this.monitor = monitor;
    this.#caller = caller;
    this.agent = agent;
  }

  /** The SDK has begun with these messages, which `prepareStep` may yet replace. */
  announce(messages: readonly Message[]): void {
    this.#reused = this.#announced !== undefined;
    this.#announced = messages;
  }

  async conversation(messages: readonly Message[]): Promise<Conversation> {
    return (await this.#enter(messages)).conversation;
  }

  /** Throws before the model is paid for if the session cannot be had. Gives the way to record its reply. */
  async prepare(prompt: readonly Message[]): Promise<(reply: Reply) => Promise<Mark>> {
    const { conversation, cover, prompts } = await this.#enter(prompt);
    const seen = new Map<string, number>();
    // From the end, because trimming keeps the later of two equal messages.
    const history = prompt
      .flatMap((message) => entriesOf(message).map((entry) => ({ entry, message })))
      .reverse()
      .map(({ entry, message }): Entry => {
        const key = promptKey(entry);
        if (key === undefined || entry.mark !== undefined) return entry;
        const count = (seen.get(key) ?? 0) + 1;
        seen.set(key, count);
        const mark = prompts.get(key)?.at(-count);
        if (mark !== undefined) return { ...entry, mark };
        const role = entry.kind === "system" ? "system" : "agent";
        // The record holds only text, and the same caption may come with another picture.
        const handle = hasMedia(message) ? randomUUID() : undefined;
        return { kind: "derived", role, text: entry.text, handle, sourceIds: cover, run: this.id };
      })
      .reverse();
    const record = await conversation.prepare(history);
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

  #enter(messages: readonly Message[]): Promise<Input> {
    if (this.#reused) throw new Error("the result of `protect` serves one run; call `protect` for each");
    this.#input ??= this.#record((this.#announced ?? messages).flatMap(entriesOf));
    return this.#input;
  }

  async #record(entries: readonly Entry[]): Promise<Input> {
    const conversation = this.monitor.conversation(this.#caller, entries);
    const { marks, cover } = await conversation.place(entries);
    const prompts = new Map<string, Mark[]>();
    for (const [index, entry] of entries.entries()) {
      const key = promptKey(entry);
      if (key !== undefined) append(prompts, key, marks[index] as Mark);
    }
    return { conversation, cover, prompts };
  }
}
