import type { Folders } from "../functors/toolset.ts";
import type { JsonObject } from "../json.ts";
import type { Agents } from "./agents.ts";
import { callIdOf, detailsOf, type HostCall } from "./calls.ts";
import type { Content, Entry, Ledger } from "./ledger.ts";
import { type Output, recordOutput } from "./outputs.ts";
import { promptName, promptSource } from "./sources.ts";
import { type Feed, Frontier, type Thread } from "./thread.ts";

export interface Graph {
  readonly ledger: Ledger;
  readonly agents: Agents;
}

/**
 * Writes one thread's transcript into the graph, a record at a time. Calls and outputs meet those that hooks
 * reported, by their IDs. Reading the same records again after a restart adds nothing.
 */
export class Chronicle implements Feed {
  readonly #thread: Thread;
  readonly #graph: Graph;
  readonly #calls = new Set<string>();
  #record = "";
  #parts = 0;

  constructor(thread: Thread, graph: Graph) {
    this.#thread = thread;
    this.#graph = graph;
  }

  /** Where the transcript stands. It can be kept, to `rewind` to. */
  get context(): readonly Entry[] {
    return this.#thread.written.entries;
  }

  /** Comes before the contents of each record. `id` is unique in the conversation, and the same at each reading. */
  begin(id: string): void {
    this.#record = id;
    this.#parts = 0;
  }

  prompt(text: string, role: "user" | "agent" = "user"): void {
    this.meet(promptSource(this.#graph.ledger, text, role));
  }

  /** A message that only the transcript knows, such as the model's text or a summary. */
  note(content: Content, inputs = this.context): Entry {
    return this.#once(`record:${this.#record}:${this.#parts++}`, content, inputs);
  }

  call({ id, tool, args }: HostCall, place: Folders, inputs = this.context): Entry {
    this.#calls.add(id);
    const content = { role: "assistant", toolCalls: [{ tool, args }] } as const;
    return this.#once(`call:${id}`, content, inputs, () => detailsOf(args, place));
  }

  output(output: Output): Entry {
    return recordOutput(output, this, this.context, this.#graph);
  }

  /**
   * Goes back to an earlier `context`, and leaves what came since behind. What hooks have reported after the
   * transcript's last call, or after the `prompt` that opens the new branch, goes along.
   */
  rewind(base: readonly Entry[], prompt = ""): void {
    const name = `rewind:${this.#record}`;
    if (!this.#graph.ledger.find(name)) {
      const opening = promptName(prompt);
      this.#thread.rewind(name, base, (entry) => {
        return this.#calls.has(callIdOf(entry) ?? "") || entry.inputs.some((input) => input.name === opening);
      });
    }
    this.#thread.written = new Frontier(base);
  }

  put(name: string, content: Content, inputs: readonly Entry[], details?: JsonObject): Entry {
    const entry = this.#graph.ledger.add(
      name,
      { ...content, agent: this.#thread.agent || undefined },
      inputs,
      details,
    );
    this.meet(entry);
    return entry;
  }

  meet(entry: Entry): void {
    this.#thread.written.advance(entry);
  }

  join(others: readonly Entry[]): void {
    this.note({ role: "system" }, [...this.context, ...others]);
  }

  #once(name: string, content: Content, inputs: readonly Entry[], details?: () => JsonObject): Entry {
    const known = this.#graph.ledger.find(name);
    if (known) this.meet(known);
    return known ?? this.put(name, content, inputs, details?.());
  }
}
