import type {
  Message,
  MessageContent,
  RecordedMessage,
  Session,
  StoredSession,
} from "../../../runtime/index.ts";
import { type JsonObject, objectOf, parseJson, stringOf } from "../json.ts";

/** A message of the graph. */
export interface Entry {
  /** What it stands for, such as `result:toolu_1`. Hooks and transcript meet on this name. */
  readonly name: string;
  /** The name, numbered if an earlier entry has it too. */
  readonly key: string;
  readonly content: MessageContent;
  readonly details: JsonObject;
  readonly inputs: readonly Entry[];
  /** Set once it is stored. */
  id?: string;
}

export type Content = Omit<MessageContent, "metadata">;

/** The messages of one conversation, by name. Adding is immediate; `flush` stores what was added in one write. */
export class Ledger {
  readonly entries: Entry[] = [];
  readonly #latest = new Map<string, Entry>();
  readonly #byId = new Map<string, Entry>();
  #stored = 0;

  /** `messages` are those that the session already holds. */
  constructor(messages: Iterable<RecordedMessage> = []) {
    for (const { id, key = id, inputs = [], inherit, ...content } of messages) {
      const base = inherit === undefined ? undefined : this.#byId.get(inherit);
      const entry: Entry = {
        id,
        key,
        name: key.replace(/#\d+$/, ""),
        content,
        details: objectOf(parseJson(stringOf(content.metadata) ?? "") ?? content.metadata),
        inputs: [
          ...(base ? [...base.inputs, base] : []),
          ...inputs.flatMap((input) => this.#byId.get(input) ?? []),
        ],
      };
      this.#keep(entry);
      this.#byId.set(id, entry);
    }
    this.#stored = this.entries.length;
  }

  /** The newest entry of that name. */
  find(name: string): Entry | undefined {
    return this.#latest.get(name);
  }

  withId(id: string): Entry | undefined {
    return this.#byId.get(id);
  }

  add(name: string, content: Content, inputs: Iterable<Entry>, details: JsonObject = {}): Entry {
    const key = this.#latest.has(name) || name.includes("#") ? `${name}#${this.entries.length}` : name;
    const metadata = Object.keys(details).length > 0 ? details : undefined;
    return this.#keep({
      name,
      key,
      content: { ...content, metadata },
      details,
      inputs: [...new Set(inputs)],
    });
  }

  async flush(session: Session | StoredSession): Promise<void> {
    const batch = this.entries.slice(this.#stored);
    if (batch.length === 0) return;
    const ids = await session.recordEvents(
      batch.map(({ content, key, inputs }): Message => {
        return { ...content, key, inputs: inputs.map((input) => input.id ?? input.key) };
      }),
    );
    for (const [place, entry] of batch.entries()) {
      entry.id = ids[place] as string;
      this.#byId.set(entry.id, entry);
    }
    this.#stored += batch.length;
  }

  #keep(entry: Entry): Entry {
    this.entries.push(entry);
    this.#latest.set(entry.name, entry);
    return entry;
  }
}
