import type { EventContext } from "../host.ts";
import { Conversation, type Shared } from "./conversation.ts";

interface Slot {
  open?: Conversation | undefined;
  /** Settles when all work so far is done. */
  last: Promise<unknown>;
  usedAt: number;
}

async function close(slot: Slot): Promise<void> {
  const { open } = slot;
  slot.open = undefined;
  await open?.close();
}

/** The conversations in memory. Work on each is done in turn. */
export class Conversations {
  readonly #slots = new Map<string, Slot>();
  readonly #shared: Shared;

  constructor(shared: Shared) {
    this.#shared = shared;
  }

  get size(): number {
    return this.#slots.size;
  }

  use<Result>(context: EventContext, work: (conversation: Conversation) => Promise<Result>): Promise<Result> {
    return this.#inTurn(context.event.session, async (slot) => {
      try {
        if (slot.open?.policy !== context.policy) await close(slot);
        slot.open ??= await Conversation.open(context, this.#shared);
        return await work(slot.open);
      } catch (error) {
        // Memory may now hold what the file does not.
        await close(slot);
        throw error;
      }
    });
  }

  /** Lets go of a conversation. Its next event reads it from its file again. */
  release(id: string): Promise<void> {
    return this.#inTurn(id, async (slot) => {
      // What is lost if this fails, the start of a call, comes again with that call's result.
      await slot.open?.save().catch(console.error);
      await close(slot);
    });
  }

  idleFor(milliseconds: number): string[] {
    return [...this.#slots].filter(([, { usedAt }]) => Date.now() - usedAt > milliseconds).map(([id]) => id);
  }

  #inTurn<Result>(id: string, work: (slot: Slot) => Promise<Result>): Promise<Result> {
    const slot = this.#slots.get(id) ?? { last: Promise.resolve(), usedAt: 0 };
    this.#slots.set(id, slot);
    slot.usedAt = Date.now();
    const result = slot.last.then(() => work(slot));
    const forgetIfUnused = (): void => {
      if (slot.last === last && !slot.open) this.#slots.delete(id);
    };
    const last = result.then(forgetIfUnused, forgetIfUnused);
    slot.last = last;
    return result;
  }
}
