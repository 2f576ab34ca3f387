import { mainAgent, type Thread } from "../../../core/graph/thread.ts";
import { type JsonObject, objectOf, stringOf } from "../../../core/json.ts";
import { Tail } from "../../../core/tail.ts";
import { siblingTranscript, transcriptsWith } from "./files.ts";
import { type Surroundings, TranscriptReader } from "./reader.ts";

/** The transcript files of one conversation, each read as far as it has been written. */
export class TranscriptLibrary {
  readonly #around: Surroundings;
  readonly #readers = new Map<Thread, TranscriptReader>();
  readonly #tails = new Map<string, Tail>();

  constructor(around: Surroundings) {
    this.#around = around;
  }

  get damagedLines(): number {
    return [...this.#tails.values()].reduce((sum, tail) => sum + tail.damagedLines, 0);
  }

  hasRecords(thread: Thread): boolean {
    return !this.#readerOf(thread).branches.isEmpty;
  }

  /** Takes in the file's new records, up to the one named `until`. */
  read(thread: Thread, file: string, until?: string): void {
    const tail = this.#tails.get(file) ?? new Tail(file);
    this.#tails.set(file, tail);
    const reader = this.#readerOf(thread);
    for (const record of tail.read()) {
      if (until !== undefined && record.uuid === until) return;
      if (thread.agent !== mainAgent) reader.take(record);
      // Older versions wrote their sub-agents into the main transcript.
      else if (record.isSidechain === true && typeof record.agentId === "string") {
        this.#readerOf(this.#around.graph.agents.thread(record.agentId)).take(record);
      } else {
        if (reader.branches.isEmpty && record.subtype === "compact_boundary")
          this.#readOrigin(thread, file, record);
        reader.take(record);
      }
    }
  }

  /** A fork's copy starts at the last compaction. What came before stands in the original's transcript. */
  #readOrigin(thread: Thread, file: string, boundary: JsonObject): void {
    const { sessionId, messageUuid } = objectOf(boundary.forkedFrom);
    const uuid = stringOf(messageUuid) ?? String(boundary.uuid);
    const origins =
      typeof sessionId === "string" ? [siblingTranscript(file, sessionId)] : transcriptsWith(uuid, file);
    for (const origin of origins) {
      if (!this.#tails.has(origin) && !this.hasRecords(thread)) this.read(thread, origin, uuid);
    }
  }

  #readerOf(thread: Thread): TranscriptReader {
    const reader = this.#readers.get(thread) ?? new TranscriptReader(thread, this.#around);
    this.#readers.set(thread, reader);
    return reader;
  }
}
