// For frameworks whose prompts have no ID: what a run began with tells a person's words from a summary.
import { randomUUID } from "node:crypto";
import type { Conversation } from "./conversation.ts";
import type { DerivedEntry, Entry, Mark } from "./entry.ts";
import { append } from "./lists.ts";

/** An entry of a model's request. */
export interface Shown {
  readonly entry: Entry;
  /** The record holds only text, and the same caption may come with another picture. */
  readonly hasMedia: boolean;
}

function promptKey({ kind, text }: Entry): string | undefined {
  return kind === "user" || kind === "system" ? `${kind}:${text}` : undefined;
}

/** What the application passed to the framework, once recorded. */
export class RunInput {
  readonly conversation: Conversation;
  /** Messages that have all of it in their ancestry. */
  readonly cover: readonly string[];
  /** The marks of its system and user messages, by kind and text. */
  readonly #prompts = new Map<string, Mark[]>();

  private constructor(conversation: Conversation, cover: readonly string[]) {
    this.conversation = conversation;
    this.cover = cover;
  }

  static async record(conversation: Conversation, entries: readonly Entry[]): Promise<RunInput> {
    const { marks, cover } = await conversation.place(entries);
    const input = new RunInput(conversation, cover);
    for (const [place, entry] of entries.entries()) {
      const key = promptKey(entry);
      if (key !== undefined) append(input.#prompts, key, marks[place] as Mark);
    }
    return input;
  }

  /** A prompt that the run did not begin with was made from all that the run has seen. */
  historyOf(request: readonly Shown[], run: string): Entry[] {
    const seen = new Map<string, number>();
    // From the end, because trimming keeps the later of two equal messages.
    return request
      .toReversed()
      .map(({ entry, hasMedia }): Entry => {
        const key = promptKey(entry);
        if (key === undefined || entry.mark !== undefined) return entry;
        const count = (seen.get(key) ?? 0) + 1;
        seen.set(key, count);
        const mark = this.#prompts.get(key)?.at(-count);
        if (mark !== undefined) return { ...entry, mark };
        const role: DerivedEntry["role"] = entry.kind === "system" ? "system" : "agent";
        const handle = hasMedia ? randomUUID() : undefined;
        return { ...entry, kind: "derived", role, handle, sourceIds: this.cover, run };
      })
      .reverse();
  }
}
