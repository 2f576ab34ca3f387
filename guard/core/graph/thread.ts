import type { JsonObject } from "../json.ts";
import type { Content, Entry, Ledger } from "./ledger.ts";

/** The newest of a set of messages: between them they descend from all the rest. */
export class Frontier {
  #entries: readonly Entry[];

  constructor(entries: readonly Entry[] = []) {
    this.#entries = entries;
  }

  /** Never changed in place, so it can be kept as a snapshot. */
  get entries(): readonly Entry[] {
    return this.#entries;
  }

  advance(entry: Entry): void {
    const superseded = (old: Entry): boolean =>
      old === entry || entry.inputs.some((input) => input === old || input.inputs.includes(old));
    this.#entries = [...this.#entries.filter((old) => !superseded(old)), entry];
  }
}

/** One of the two ways in which news of a thread arrives: its hooks or its transcript. */
export interface Feed {
  /** Records a message and takes it into the context. */
  put(name: string, content: Content, inputs: readonly Entry[], details?: JsonObject): Entry;
  /** Takes in a message of this thread that is already recorded. */
  meet(entry: Entry): void;
  /** Brings messages from outside the thread into its context. */
  join(others: readonly Entry[]): void;
}

/** The ID of the main conversation's thread. */
export const mainAgent = "";

/**
 * What one agent has read. Hooks report at once but know nothing of rewinds and attachments; the transcript
 * knows both but lags. So each has its own frontier, and the context is the two together.
 */
export class Thread implements Feed {
  readonly agent: string;
  rewinds = 0;
  /** Where the transcript stands. It is rebuilt by reading the transcript again. */
  written = new Frontier();
  /** Where the hooks stand. It is rebuilt from the stored messages. */
  #reported = new Frontier();
  /** What the hooks have reported since the last rewind, in order. */
  #reports: Entry[] = [];
  readonly #ledger: Ledger;

  constructor(agent: string, ledger: Ledger) {
    this.agent = agent;
    this.#ledger = ledger;
  }

  get context(): Entry[] {
    return [...new Set([...this.written.entries, ...this.#reported.entries])];
  }

  /** Takes in a message that a hook reported, now or before a restart. */
  restore(entry: Entry): void {
    if (entry.name.startsWith("rewind:")) {
      this.#reported = new Frontier();
      this.#reports = [];
      this.rewinds++;
    }
    this.#reported.advance(entry);
    this.#reports.push(entry);
  }

  put(name: string, content: Content, inputs: readonly Entry[], details: JsonObject = {}): Entry {
    const agent = this.agent || undefined;
    const entry = this.#ledger.add(name, { ...content, agent }, inputs, { ...details, hook: true });
    this.restore(entry);
    return entry;
  }

  meet(): void {
    // The transcript's frontier has it already.
  }

  join(others: readonly Entry[]): void {
    if (others.length === 0) return;
    this.put("join", { role: "system" }, [...this.context, ...others], {
      joins: others.map(({ key }) => key),
    });
  }

  /**
   * Goes back to `base`. What the hooks reported after the last message for which `isPast` holds belongs to the
   * new branch, so it is recorded again there, free of the abandoned one.
   */
  rewind(name: string, base: readonly Entry[], isPast: (entry: Entry) => boolean): void {
    const ahead = this.#reports.slice(this.#reports.findLastIndex(isPast) + 1);
    let last = this.put(name, { role: "system" }, base);
    for (const entry of ahead.filter((report) => !report.name.startsWith("rewind:"))) {
      const joins = Array.isArray(entry.details.joins) ? entry.details.joins : [];
      const joined = entry.inputs.filter(({ key }) => joins.includes(key));
      last = this.put(entry.name, entry.content, [last, ...joined], entry.details);
    }
  }
}
