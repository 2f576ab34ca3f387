import { EventError, type HostEvent } from "../../core/events.ts";
import type { GraphBuilder, History } from "../../core/graph/builder.ts";
import { Frontier, mainAgent, type Thread } from "../../core/graph/thread.ts";
import { listOf, objectOf, stringOf } from "../../core/json.ts";
import { Tail } from "../../core/tail.ts";
import { missingEntries } from "./messages.ts";
import { SessionReader } from "./reader.ts";

/** A conversation is one session of pi, with a further thread for each of its forks and sub-agents. */
export class PiHistory implements History {
  damagedLines = 0;
  readonly #graph: GraphBuilder;
  readonly #readers = new Map<string, SessionReader>();
  /** The sub-agents that may have read more than their parents have been given, each with its parent. */
  readonly #busy = new Map<Thread, string>();

  constructor(graph: GraphBuilder) {
    this.#graph = graph;
  }

  get hasRecords(): boolean {
    return this.#readers.get(mainAgent)?.isEmpty === false;
  }

  catchUp({ news, agent = mainAgent, transcript, original }: HostEvent): void {
    const parent = stringOf(original.parent);
    const reader = this.#readers.get(agent) ?? this.#open(agent, parent);
    if (parent !== undefined) this.#busy.set(this.#graph.agents.thread(agent), parent);
    const after = stringOf(original.after);
    if (after !== undefined && !reader.has(after)) throw new EventError(missingEntries);
    const entries = listOf(original.entries).map(objectOf);
    for (const entry of entries) reader.take(entry);
    if (news.kind === "call") reader.include(entries.at(-1)?.id ?? after);
    // An audit has the file, and no events.
    if (original.type === undefined && transcript !== undefined) {
      const tail = new Tail(transcript);
      for (const entry of tail.read()) reader.take(entry);
      this.damagedLines = tail.damagedLines;
    }
  }

  /** pi knows no sub-agents, so nothing tells which call started one, or gets its answer. */
  complete({ news, original }: HostEvent, thread: Thread): void {
    if (news.kind === "results") {
      // Any output may show the work of one that is still running, or was killed.
      for (const [child, parent] of this.#busy) if (parent === thread.agent) this.#deliver(child, parent);
    }
    const parent = stringOf(original.parent);
    if (parent === undefined) return;
    if (original.type === "input") thread.join(this.#graph.agents.thread(parent).context);
    else if (original.type === "agent_end") this.#deliver(thread, parent);
  }

  /** They come with the system prompt, which is an entry. */
  instructionFiles(): string[] {
    return [];
  }

  #deliver(child: Thread, parent: string): void {
    this.#graph.agents.thread(parent).join(child.context);
    this.#busy.delete(child);
  }

  #open(agent: string, parent: string | undefined): SessionReader {
    const { agents, ledger } = this.#graph;
    const thread = agents.thread(agent);
    if (agent !== mainAgent) {
      // The core starts every thread from the main one. A fork's past is in its own entries.
      const name = `rewind:${agent}`;
      if (!ledger.find(name))
        thread.rewind(name, parent === undefined ? [] : agents.thread(parent).context, () => true);
      const start = ledger.find(name);
      thread.written = new Frontier(start && [start]);
    }
    // What a parent told its sub-agent is in none of the sub-agent's entries, so no branch may drop it.
    const reader = new SessionReader(thread, this.#graph, parent === undefined);
    this.#readers.set(agent, reader);
    return reader;
  }
}
