import { causeOf } from "../../frame/errors.ts";
import { warn } from "../../frame/output.ts";
import type { Caller } from "../access/keys.ts";
import { limits } from "../limits.ts";
import { Conversation, type Surroundings } from "./conversation.ts";
import { storedNameOf } from "./names.ts";

interface Entry {
  readonly conversation: Conversation;
  /** Settles when the calls made so far have ended. */
  queue: Promise<unknown>;
  calls: number;
  usedAt: number;
}

/** The sessions in memory. One that is let go stays in the store, and its next call reads it again. */
export class Conversations {
  /** The latest used last. */
  readonly #entries = new Map<string, Entry>();
  readonly #surroundings: Surroundings;
  readonly #sweeper = setInterval(() => this.#evict(), limits.idleMilliseconds / 10).unref();

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  /** Calls on one session run one at a time, in order. */
  run<Result>(
    caller: Caller,
    id: string,
    work: (conversation: Conversation) => Promise<Result>,
  ): Promise<Result> {
    const name = storedNameOf(caller, id);
    const entry = this.#entries.get(name) ?? {
      conversation: new Conversation(name, this.#surroundings),
      queue: Promise.resolve(),
      calls: 0,
      usedAt: 0,
    };
    entry.usedAt = performance.now();
    this.#entries.delete(name);
    this.#entries.set(name, entry);
    const result = this.#enqueue(entry, work);
    if (this.#entries.size > limits.openSessions) this.#evict();
    return result;
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.all([...this.#entries.values()].map((entry) => this.#release(entry)));
  }

  #enqueue<Result>(entry: Entry, work: (conversation: Conversation) => Promise<Result>): Promise<Result> {
    const { conversation } = entry;
    const leave = (): void => {
      if (--entry.calls === 0 && !conversation.isOpen) this.#entries.delete(conversation.name);
    };
    entry.calls++;
    const result = entry.queue.then(() => work(conversation));
    entry.queue = result.then(leave, leave);
    return result;
  }

  #evict(): void {
    const idleSince = performance.now() - limits.idleMilliseconds;
    let excess = this.#entries.size - limits.openSessions;
    for (const entry of this.#entries.values()) {
      if (excess-- <= 0 && entry.usedAt > idleSince) return;
      if (entry.calls === 0) void this.#release(entry);
    }
  }

  #release(entry: Entry): Promise<void> {
    return this.#enqueue(entry, (conversation) => conversation.close()).catch((error: unknown) =>
      warn(`sasy: error: cannot close a session: ${causeOf(error)}`),
    );
  }
}
