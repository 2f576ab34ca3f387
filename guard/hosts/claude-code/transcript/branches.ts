// Finds rewinds. Records are read in the order written, so a missing parent, a loop or a compaction loses no
// ancestry. Only a new turn that hangs off an older record leaves anything behind.
import type { Entry } from "../../../core/graph/ledger.ts";
import { Frontier } from "../../../core/graph/thread.ts";
import { type JsonObject, listOf, objectOf, stringOf } from "../../../core/json.ts";

/** One reply of the model, which the transcript spreads over a record for each block. */
export interface Reply {
  readonly id: string | undefined;
  last?: Entry;
  /** Parallel calls fork the chain, so these are gathered by reply and not by parent. */
  readonly outputs: Entry[];
}

interface Position {
  readonly entries: readonly Entry[];
  readonly reply: Reply | undefined;
}

export class Branches {
  readonly #parents = new Map<string, unknown>();
  readonly #positions = new Map<string, Position>();
  #current: Position = { entries: [], reply: undefined };

  get isEmpty(): boolean {
    return this.#parents.size === 0;
  }

  /** Whether the record is new. A compaction moves kept records below its summary; they then stand there. */
  admit(uuid: string, record: JsonObject): boolean {
    const isNew = !this.#parents.has(uuid);
    if (!isNew && this.#parents.get(uuid) !== record.parentUuid) this.#positions.delete(uuid);
    this.#parents.set(uuid, record.parentUuid);
    const parent = stringOf(record.parentUuid);
    if (isNew && parent !== undefined && !this.#positions.has(parent))
      this.#positions.set(parent, this.#current);
    const kept = objectOf(objectOf(record.compactMetadata).preservedMessages).uuids;
    if (isNew) for (const moved of listOf(kept)) this.#positions.delete(String(moved));
    return isNew;
  }

  /** Notes where the conversation stands after a record. */
  mark(uuid: string, entries: readonly Entry[], reply: Reply | undefined): void {
    this.#current = { entries, reply };
    this.#positions.set(uuid, this.#current);
  }

  /** For a record that opens a turn: the context that it goes back to, if it goes back. */
  rewindOf({ parentUuid }: JsonObject): readonly Entry[] | undefined {
    const position =
      parentUuid === null ? { entries: [], reply: undefined } : this.#positions.get(String(parentUuid));
    if (!position || position.entries === this.#current.entries) return undefined;
    const base = new Frontier(position.entries);
    for (const output of position.reply?.outputs ?? []) base.advance(output);
    return this.#current.entries.every((entry) => base.entries.includes(entry)) ? undefined : base.entries;
  }
}
