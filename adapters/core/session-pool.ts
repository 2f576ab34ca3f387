import type { Session, StoredSession } from "../../runtime/index.ts";
import type { Caller } from "./options.ts";
import { SessionIndex } from "./session-index.ts";
import { messageOf } from "./text.ts";

/** A caller whose defaults have been settled. */
export interface KnownCaller extends Caller {
  readonly conversation: string;
  readonly principal: string | null;
}

interface Slot {
  readonly owner: KnownCaller;
  readonly index: Promise<SessionIndex>;
  readonly users: Set<Promise<unknown>>;
}

export interface PoolOptions {
  readonly capacity: number;
  open(caller: KnownCaller): Session | Promise<StoredSession>;
  warn(message: string): void;
}

/** One open session for each conversation. Past its capacity the idle ones close, least recently used first. */
export class SessionPool {
  readonly #options: PoolOptions;
  readonly #slots = new Map<string, Slot>();
  readonly #closing = new Map<string, Promise<void>>();

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  async use<Result>(caller: KnownCaller, work: (index: SessionIndex) => Promise<Result>): Promise<Result> {
    const { conversation } = caller;
    const slot = this.#slots.get(conversation) ?? {
      owner: caller,
      index: this.#open(caller),
      users: new Set(),
    };
    if (slot.owner.principal !== caller.principal || slot.owner.tenant !== caller.tenant) {
      throw new Error(`conversation \`${conversation}\` belongs to another principal or tenant`);
    }
    this.#slots.delete(conversation);
    this.#slots.set(conversation, slot);
    const working = slot.index.then(
      async (index) => {
        await index.catchUp();
        return work(index);
      },
      (error: unknown) => {
        if (this.#slots.get(conversation) === slot) this.#slots.delete(conversation);
        throw error;
      },
    );
    slot.users.add(working);
    try {
      return await working;
    } finally {
      slot.users.delete(working);
      this.#evict();
    }
  }

  /** Waits for the work in progress first. */
  async close(conversation?: string): Promise<void> {
    for (const id of conversation === undefined ? [...this.#slots.keys()] : [conversation]) {
      let slot = this.#slots.get(id);
      for (; slot !== undefined && slot.users.size > 0; slot = this.#slots.get(id)) {
        await Promise.allSettled(slot.users);
      }
      if (slot !== undefined) this.#release(id, slot);
    }
    await Promise.all(this.#closing.values());
  }

  async #open(caller: KnownCaller): Promise<SessionIndex> {
    await this.#closing.get(caller.conversation);
    return new SessionIndex(await this.#options.open(caller));
  }

  #evict(): void {
    for (const [id, slot] of this.#slots) {
      if (this.#slots.size <= this.#options.capacity) return;
      if (slot.users.size === 0) this.#release(id, slot);
    }
  }

  #release(id: string, slot: Slot): void {
    this.#slots.delete(id);
    const closing = slot.index
      .then(({ session }) => ("close" in session ? session.close() : undefined))
      .catch((error: unknown) => this.#options.warn(`could not close \`${id}\`: ${messageOf(error)}`))
      .finally(() => this.#closing.delete(id));
    this.#closing.set(id, closing);
  }
}
