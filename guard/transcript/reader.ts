import { digestOf } from "../digest.ts";
import type { Agents } from "../graph/agents.ts";
import { callIdOf, detailsOf, type Place } from "../graph/calls.ts";
import type { Content, Entry, Ledger } from "../graph/ledger.ts";
import { type Output, recordOutput } from "../graph/outputs.ts";
import {
  attachedSource,
  instructionSource,
  isNotification,
  promptName,
  promptSource,
} from "../graph/sources.ts";
import { textIn } from "../graph/text.ts";
import { type Feed, Frontier, mainAgent, type Thread } from "../graph/thread.ts";
import { type JsonObject, listOf, objectOf, stringOf } from "../json.ts";
import { type Attached, attachedIn } from "./attachments.ts";
import { Branches, type Reply } from "./branches.ts";

export interface Surroundings {
  readonly ledger: Ledger;
  readonly agents: Agents;
  /** Where a record that does not say was written. */
  readonly place: Place;
  /** The ID of the prompt whose turn is running, if the event in hand tells. */
  readonly runningTurn: string | undefined;
}

function blocksOf({ message }: JsonObject): JsonObject[] {
  const { content } = objectOf(message);
  return typeof content === "string" ? [{ type: "text", text: content }] : listOf(content).map(objectOf);
}

function outcomeOf(block: JsonObject, record: JsonObject): Output["outcome"] {
  if (!block.is_error) return "returned";
  return objectOf(record.permissionDecision).decision === "reject" ? "refused" : "error";
}

/** Turns one thread's transcript records into messages. Reading them again after a restart adds none. */
export class TranscriptReader implements Feed {
  readonly branches = new Branches();
  readonly #thread: Thread;
  readonly #around: Surroundings;
  /** The reply that made each call, by tool-use ID. */
  readonly #replies = new Map<string, Reply>();
  readonly #turns = new Set<unknown>();
  #reply: Reply | undefined;
  #uuid = "";
  #parts = 0;

  constructor(thread: Thread, around: Surroundings) {
    this.#thread = thread;
    this.#around = around;
  }

  take(record: JsonObject): void {
    const speaks = record.type === "user" || record.type === "assistant";
    const uuid = stringOf(record.uuid) ?? (speaks ? digestOf(record) : undefined);
    if (uuid === undefined || !this.branches.admit(uuid, record)) return;
    this.#uuid = uuid;
    this.#parts = 0;
    const place = { ...this.#around.place, cwd: stringOf(record.cwd) ?? this.#around.place.cwd };
    if (record.type === "assistant") this.#takeReply(record, place);
    else if (record.type === "user") this.#takeUser(record);
    else if (record.type === "attachment")
      for (const attached of attachedIn(record)) this.#attach(attached, place);
    this.branches.mark(uuid, this.#context, this.#reply);
  }

  put(name: string, content: Content, inputs: readonly Entry[], details?: JsonObject): Entry {
    const entry = this.#around.ledger.add(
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
    this.#part({ role: "system" }, [...this.#context, ...others]);
  }

  get #context(): readonly Entry[] {
    return this.#thread.written.entries;
  }

  #once(name: string, content: Content, inputs: readonly Entry[], details?: () => JsonObject): Entry {
    const known = this.#around.ledger.find(name);
    if (known) this.meet(known);
    return known ?? this.put(name, content, inputs, details?.());
  }

  /** A message that only the transcript knows, named after its record. */
  #part(content: Content, inputs = this.#context): Entry {
    return this.#once(`record:${this.#uuid}:${this.#parts++}`, content, inputs);
  }

  #takeReply(record: JsonObject, place: Place): void {
    const id = stringOf(objectOf(record.message).id);
    const reply = id !== undefined && this.#reply?.id === id ? this.#reply : { id, outputs: [] };
    this.#reply = reply;
    for (const block of blocksOf(record)) {
      // The model wrote the whole reply before it saw the output of any call in it.
      const inputs = this.#context.filter((entry) => !reply.outputs.includes(entry)).concat(reply.last ?? []);
      const callId = stringOf(block.id);
      if (block.type === "tool_use" && callId !== undefined) {
        const call = { tool: stringOf(block.name) || "unknown", args: objectOf(block.input) };
        const content = { role: "assistant", toolCalls: [call] } as const;
        this.#replies.set(callId, reply);
        reply.last = this.#once(`call:${callId}`, content, inputs, () => detailsOf(call.args, place));
      } else {
        const text = block.type === "redacted_thinking" ? "" : textIn(block);
        if (text !== "") reply.last = this.#part({ role: "assistant", text }, inputs);
      }
    }
  }

  #takeUser(record: JsonObject): void {
    const blocks = blocksOf(record);
    const results = blocks.filter(({ type }) => type === "tool_result");
    for (const block of results) {
      const callId = stringOf(block.tool_use_id) ?? this.#uuid;
      const response = objectOf(results.length === 1 && record.toolUseResult);
      const output = { callId, text: textIn(block.content), outcome: outcomeOf(block, record), response };
      const entry = recordOutput(output, this, this.#context, this.#around);
      this.#replies.get(callId)?.outputs.push(entry);
    }

    const text = textIn(blocks.filter(({ type }) => type !== "tool_result"));
    const isMain = this.#thread.agent === mainAgent;
    const isHuman =
      !record.isMeta && !record.isCompactSummary && results.length === 0 && !isNotification(text);
    if (isMain && (isHuman || text.startsWith("<local-command-caveat>"))) this.#openTurn(record, text);
    this.#turns.add(record.promptId);
    if (results.length === 0) this.#reply = undefined;
    if (text === "") return;
    if (isNotification(text) || (isMain && isHuman)) this.#prompt(text);
    else this.#part({ role: isHuman ? "agent" : "system", text });
  }

  #openTurn(record: JsonObject, text: string): void {
    const { ledger, runningTurn } = this.#around;
    const base = this.branches.rewindOf(record);
    if (!base || ledger.find(`forged:${this.#uuid}`)) return;
    if (!ledger.find(`rewind:${this.#uuid}`)) {
      // Nobody can rewind in the middle of a turn, so the agent itself must have written this record.
      if (runningTurn !== undefined && this.#turns.has(runningTurn)) {
        this.put(`forged:${this.#uuid}`, { role: "system" }, this.#context);
        return;
      }
      const prompt = promptName(text);
      const opensTurn = (entry: Entry): boolean => entry.inputs.some(({ name }) => name === prompt);
      this.#thread.rewind(`rewind:${this.#uuid}`, base, (entry) => {
        return this.#replies.has(callIdOf(entry) ?? "") || opensTurn(entry);
      });
    }
    this.#thread.written = new Frontier(base);
  }

  #prompt(text: string): void {
    this.meet(promptSource(this.#around.ledger, text));
    if (isNotification(text)) this.#around.agents.deliverAnnounced(text, this);
  }

  #attach(attached: Attached, place: Place): void {
    const { text } = attached;
    if (attached.kind === "instructions")
      this.meet(instructionSource(this.#around.ledger, attached.path, text));
    else if (attached.kind === "prompt") this.#prompt(text);
    else if (attached.kind === "file")
      this.meet(attachedSource(this.#around.ledger, attached.path, text, place));
    else this.#part({ role: "system", text });
  }
}
