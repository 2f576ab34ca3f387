import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import type { MessageContent } from "../../runtime/index.ts";
import type { CallCheck } from "./call-check.ts";
import type { Conversation } from "./conversation.ts";
import type { Ledger, Node } from "./ledger.ts";
import { recordMarker } from "./unattributed.ts";

/** Something that a tool read, beyond its arguments. */
export type FurtherInput = Pick<MessageContent, "text" | "metadata" | "agent" | "entity">;

const storage = new AsyncLocalStorage<RunningCall>();

/** A handler at work. It gathers what its result will depend on: further inputs and sub-agents' messages. */
export class RunningCall {
  readonly conversation: Conversation;
  readonly id: string;
  readonly token: string;
  readonly start: string;
  /** What the handler has read, and so may have handed to a sub-agent. */
  readonly reads: string[] = [];
  #pending: Promise<unknown> = Promise.resolve();
  #running = true;
  readonly #origins = new Set<string>();

  constructor({ conversation, request, token }: CallCheck, start: string) {
    this.conversation = conversation;
    this.id = request.id;
    this.token = token;
    this.start = start;
  }

  static current(): RunningCall | undefined {
    return storage.getStore();
  }

  get running(): boolean {
    return this.#running;
  }

  /** All that the handler may hold. Sub-agents of an earlier start count, since a checkpoint can replay them. */
  seen(ledger: Ledger): string[] {
    return [this.start, ...this.reads, ...ledger.recordedIn(this.token)];
  }

  async run<Value>(handler: () => Value | Promise<Value>): Promise<Value> {
    try {
      return await storage.run(this, handler);
    } finally {
      this.#running = false;
    }
  }

  /** Rejects if a read could not be recorded, even one that the handler did not wait for. */
  async settled(): Promise<void> {
    await this.#pending;
  }

  read(record: (ledger: Ledger) => Promise<Node>): Promise<string> {
    const recording = this.#pending.then(async () => {
      const { id } = await this.conversation.use(record);
      this.reads.push(id);
      return id;
    });
    this.#pending = recording;
    // `settled` reports the failure, so it must not end the process as an unhandled rejection.
    recording.catch(() => undefined);
    return recording;
  }

  /** The handler used something that the graph cannot follow. */
  readUnattributed(origin: string): void {
    if (this.#origins.has(origin)) return;
    this.#origins.add(origin);
    this.conversation.monitor.warn(`the result of call \`${this.id}\` is unattributed: it used ${origin}`);
    void this.read((ledger) => recordMarker(ledger, randomUUID(), origin));
  }
}

/** Inside a tool's handler: records something else that it read as an input of its result. Gives the ID. */
export function recordInput({ text, metadata, agent, entity }: FurtherInput): Promise<string> {
  const call = RunningCall.current();
  if (!call?.running) throw new Error("`recordInput` works only while a protected tool is running");
  return call.read((ledger) =>
    ledger.record({ kind: "placed", token: randomUUID() }, { role: "tool", text, metadata, agent, entity }),
  );
}
