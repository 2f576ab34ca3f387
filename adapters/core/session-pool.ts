import { type Session, type SignIn, type StoredSession, StoreError } from "../../runtime/index.ts";
import type { Rollout } from "./monitor-rollout.ts";
import type { Caller } from "./options.ts";
import { SessionIndex } from "./session-index.ts";
import { messageOf } from "./text.ts";

/** A caller whose defaults have been settled. */
export interface KnownCaller extends Caller {
  readonly conversation: string;
  readonly principal: string | null;
}

interface Slot {
  owner: KnownCaller;
  readonly index: Promise<SessionIndex>;
  readonly users: Set<Promise<unknown>>;
}

export interface PoolOptions {
  readonly capacity: number;
  readonly rollout: Rollout;
  open(caller: KnownCaller, current: Rollout["current"]): Session | Promise<StoredSession>;
  warn(message: string): void;
}

function isSameOwner(a: KnownCaller, b: KnownCaller): boolean {
  return a.principal === b.principal && a.tenant === b.tenant;
}

function foreign(conversation: string): Error {
  return new Error(`conversation \`${conversation}\` belongs to another principal or tenant`);
}

/** One open session for each conversation. Past its capacity the idle ones close, least recently used first. */
export class SessionPool {
  readonly rollout: Rollout;
  readonly #options: PoolOptions;
  readonly #slots = new Map<string, Slot>();
  readonly #closing = new Map<string, Promise<void>>();

  constructor(options: PoolOptions) {
    this.rollout = options.rollout;
    this.#options = options;
  }

  async use<Result>(caller: KnownCaller, work: (index: SessionIndex) => Promise<Result>): Promise<Result> {
    const { conversation } = caller;
    const slot = this.#slots.get(conversation) ?? {
      owner: caller,
      index: this.#open(caller),
      users: new Set(),
    };
    this.#slots.delete(conversation);
    this.#slots.set(conversation, slot);
    const working = this.#enter(slot, caller).then((index) => (index ? work(index) : this.use(caller, work)));
    slot.users.add(working);
    try {
      return await working;
    } finally {
      slot.users.delete(working);
      this.#evict();
    }
  }

  /** Doing it again, as after a double click, changes nothing. */
  async signIn(guest: KnownCaller, identity: SignIn): Promise<void> {
    const { conversation } = guest;
    try {
      await this.use(guest, async ({ session }) => {
        const slot = this.#slots.get(conversation);
        if (slot === undefined || !isSameOwner(slot.owner, guest)) throw foreign(conversation);
        await this.#handOver(slot, session, identity);
      });
    } catch (error) {
      const signedIn = {
        ...guest,
        principal: identity.principal ?? "",
        tenant: identity.tenant ?? guest.tenant,
      };
      await this.use(signedIn, async () => undefined).catch(() => Promise.reject(error));
    }
  }

  /** Gives nothing if the slot was of no use and has been given up, so that another attempt opens anew. */
  async #enter(slot: Slot, caller: KnownCaller): Promise<SessionIndex | undefined> {
    const { conversation, principal, tenant } = caller;
    let index: SessionIndex;
    try {
      index = await slot.index;
    } catch (error) {
      if (this.#slots.get(conversation) === slot) this.#slots.delete(conversation);
      if (isSameOwner(slot.owner, caller)) throw error;
      return undefined;
    }
    try {
      await index.catchUp();
    } catch (error) {
      if (!(error instanceof StoreError && error.isStale)) throw error;
      this.#release(conversation, slot);
      return undefined;
    }
    // As in `openSession`, naming a principal claims a conversation that has none.
    const { owner } = slot;
    if (
      owner.principal === null &&
      principal !== null &&
      principal !== "local" &&
      (owner.tenant ?? tenant) === tenant
    )
      await this.#handOver(slot, index.session, { principal, tenant });
    if (!isSameOwner(slot.owner, caller)) throw foreign(conversation);
    this.rollout.applyTo(index.session);
    return index;
  }

  /** The owner changes first, so that of two who claim a conversation at once only one has it. */
  async #handOver(slot: Slot, session: Session | StoredSession, identity: SignIn): Promise<void> {
    const guest = slot.owner;
    slot.owner = { ...guest, principal: identity.principal, tenant: identity.tenant ?? guest.tenant };
    try {
      await session.signIn(identity);
    } catch (error) {
      slot.owner = guest;
      throw error;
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
    return new SessionIndex(await this.#options.open(caller, this.rollout.current));
  }

  #evict(): void {
    for (const [id, slot] of this.#slots) {
      if (this.#slots.size <= this.#options.capacity) return;
      if (slot.users.size === 0) this.#release(id, slot);
    }
  }

  #release(id: string, slot: Slot): void {
    if (this.#slots.get(id) !== slot) return;
    this.#slots.delete(id);
    const closing = slot.index
      .then(({ session }) => ("close" in session ? session.close() : undefined))
      .catch((error: unknown) => this.#options.warn(`could not close \`${id}\`: ${messageOf(error)}`))
      .finally(() => this.#closing.delete(id));
    this.#closing.set(id, closing);
  }
}
