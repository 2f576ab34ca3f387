import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import type { MessageContent } from "../../runtime/index.ts";
import type { ParentCall, Scope } from "./scope.ts";
import type { IndexedMessage, SessionIndex } from "./session-index.ts";
import { recordMarker } from "./unattributed.ts";

/** Something that a tool read, beyond its arguments. */
export type FurtherInput = Pick<MessageContent, "text" | "metadata" | "agent" | "entity">;

const storage = new AsyncLocalStorage<RunningCall>();

/** A handler at work. It gathers what its result will depend on: further inputs and sub-agents' messages. */
export class RunningCall implements ParentCall {
  readonly conversation: Scope;
  readonly id: string;
  readonly token: string;
  readonly start: string;
  readonly reads: string[] = [];
  #pending: Promise<unknown> = Promise.resolve();
  #running = true;
  #shownFrom: string | undefined;
  readonly #origins = new Set<string>();

  constructor(conversation: Scope, id: string, token: string, start: string) {
    this.conversation = conversation;
    this.id = id;
    this.token = token;
    this.start = start;
  }

  static current(): RunningCall | undefined {
    return storage.getStore();
  }

  get running(): boolean {
    return this.#running;
  }

  /** Sub-agents of an earlier start count, since a checkpoint can replay them. */
  seen(index: SessionIndex): string[] {
    return [this.start, ...this.reads, ...index.recordedIn(this.token)];
  }

  async run<Value>(handler: () => Value | Promise<Value>): Promise<Value> {
    try {
      return await storage.run(this, handler);
    } finally {
      this.#running = false;
    }
  }

  async settled(): Promise<void> {
    await this.#pending;
  }

  read(record: (index: SessionIndex) => Promise<IndexedMessage>): Promise<string> {
    return this.#inTurn(async (index) => {
      const { id } = await record(index);
      this.reads.push(id);
      return id;
    });
  }

  /** Notes that output leaves before the call ends, and what it may hold, since a model may come to read it. */
  showPartial(): Promise<void> {
    return this.#inTurn(async (index) => {
      const inputs = this.seen(index);
      if (inputs.join() === this.#shownFrom) return;
      await index.record({ kind: "partial", token: this.token }, { role: "agent", inputs });
      this.#shownFrom = inputs.join();
    });
  }

  /** The handler used something that the graph cannot follow. */
  readUnattributed(origin: string): void {
    if (this.#origins.has(origin)) return;
    this.#origins.add(origin);
    this.conversation.monitor.warn(`the result of call \`${this.id}\` is unattributed: it used ${origin}`);
    void this.read((index) => recordMarker(index, randomUUID(), origin));
  }

  #inTurn<Result>(record: (index: SessionIndex) => Promise<Result>): Promise<Result> {
    const recording = this.#pending.then(() => this.conversation.use(record));
    this.#pending = recording;
    // `settled` reports the failure, so it must not end the process as an unhandled rejection.
    recording.catch(() => undefined);
    return recording;
  }
}

/** Inside a tool's handler: records something else that it read as an input of its result. Gives the ID. */
export function recordInput({ text, metadata, agent, entity }: FurtherInput): Promise<string> {
  const call = RunningCall.current();
  if (!call?.running) throw new Error("`recordInput` works only while a protected tool is running");
  return call.read((index) =>
    index.record({ kind: "placed", token: randomUUID() }, { role: "tool", text, metadata, agent, entity }),
  );
}
