import { digestOf } from "../../../core/digest.ts";
import type { Folders } from "../../../core/functors/toolset.ts";
import { Chronicle, type Graph } from "../../../core/graph/chronicle.ts";
import type { Output } from "../../../core/graph/outputs.ts";
import { instructionSource } from "../../../core/graph/sources.ts";
import { textIn } from "../../../core/graph/text.ts";
import { mainAgent, type Thread } from "../../../core/graph/thread.ts";
import { type JsonObject, listOf, objectOf, stringOf } from "../../../core/json.ts";
import { outputOf } from "../outputs.ts";
import { attachedFile, deliverAnnounced, isNotification } from "../prompts.ts";
import { type Attached, attachedIn } from "./attachments.ts";
import { Branches, type Reply } from "./branches.ts";

export interface Surroundings {
  /** Its place stands for that of a record that does not say where it was written. */
  readonly graph: Graph & { readonly place: Folders };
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

/** Turns one thread's transcript records into messages. */
export class TranscriptReader {
  readonly branches = new Branches();
  readonly #isMain: boolean;
  readonly #chronicle: Chronicle;
  readonly #around: Surroundings;
  /** The reply that made each call, by tool-use ID. */
  readonly #replies = new Map<string, Reply>();
  readonly #turns = new Set<unknown>();
  #reply: Reply | undefined;
  #uuid = "";

  constructor(thread: Thread, around: Surroundings) {
    this.#isMain = thread.agent === mainAgent;
    this.#chronicle = new Chronicle(thread, around.graph);
    this.#around = around;
  }

  take(record: JsonObject): void {
    const speaks = record.type === "user" || record.type === "assistant";
    const uuid = stringOf(record.uuid) ?? (speaks ? digestOf(record) : undefined);
    if (uuid === undefined || !this.branches.admit(uuid, record)) return;
    this.#uuid = uuid;
    this.#chronicle.begin(uuid);
    const place = { ...this.#around.graph.place, cwd: stringOf(record.cwd) ?? this.#around.graph.place.cwd };
    if (record.type === "assistant") this.#takeReply(record, place);
    else if (record.type === "user") this.#takeUser(record);
    else if (record.type === "attachment")
      for (const attached of attachedIn(record)) this.#attach(attached, place);
    this.branches.mark(uuid, this.#chronicle.context, this.#reply);
  }

  #takeReply(record: JsonObject, place: Folders): void {
    const id = stringOf(objectOf(record.message).id);
    const reply = id !== undefined && this.#reply?.id === id ? this.#reply : { id, outputs: [] };
    this.#reply = reply;
    for (const block of blocksOf(record)) {
      // The model wrote the whole reply before it saw the output of any call in it.
      const inputs = this.#chronicle.context
        .filter((entry) => !reply.outputs.includes(entry))
        .concat(reply.last ?? []);
      const callId = stringOf(block.id);
      if (block.type === "tool_use" && callId !== undefined) {
        const call = { id: callId, tool: stringOf(block.name) || "unknown", args: objectOf(block.input) };
        this.#replies.set(callId, reply);
        reply.last = this.#chronicle.call(call, place, inputs);
      } else {
        const text = block.type === "redacted_thinking" ? "" : textIn(block);
        if (text !== "") reply.last = this.#chronicle.note({ role: "assistant", text }, inputs);
      }
    }
  }

  #takeUser(record: JsonObject): void {
    const blocks = blocksOf(record);
    const results = blocks.filter(({ type }) => type === "tool_result");
    for (const block of results) {
      const callId = stringOf(block.tool_use_id) ?? this.#uuid;
      const response = objectOf(results.length === 1 && record.toolUseResult);
      const output = { callId, ...outputOf(textIn(block.content), outcomeOf(block, record), response) };
      const entry = this.#chronicle.output(output);
      this.#replies.get(callId)?.outputs.push(entry);
    }

    const text = textIn(blocks.filter(({ type }) => type !== "tool_result"));
    const isMain = this.#isMain;
    const isHuman =
      !record.isMeta && !record.isCompactSummary && results.length === 0 && !isNotification(text);
    if (isMain && (isHuman || text.startsWith("<local-command-caveat>"))) this.#openTurn(record, text);
    this.#turns.add(record.promptId);
    if (results.length === 0) this.#reply = undefined;
    if (text === "") return;
    if (isNotification(text) || (isMain && isHuman)) this.#prompt(text);
    else this.#chronicle.note({ role: isHuman ? "agent" : "system", text });
  }

  #openTurn(record: JsonObject, text: string): void {
    const { graph, runningTurn } = this.#around;
    const base = this.branches.rewindOf(record);
    if (!base || graph.ledger.find(`forged:${this.#uuid}`)) return;
    // Nobody can rewind in the middle of a turn, so the agent itself must have written this record.
    const isForged =
      !graph.ledger.find(`rewind:${this.#uuid}`) && runningTurn !== undefined && this.#turns.has(runningTurn);
    if (isForged) this.#chronicle.put(`forged:${this.#uuid}`, { role: "system" }, this.#chronicle.context);
    else this.#chronicle.rewind(base, text);
  }

  #prompt(text: string): void {
    this.#chronicle.prompt(text, isNotification(text) ? "agent" : "user");
    if (isNotification(text)) deliverAnnounced(text, this.#around.graph.agents, this.#chronicle);
  }

  #attach(attached: Attached, place: Folders): void {
    const { text } = attached;
    if (attached.kind === "instructions")
      this.#chronicle.meet(instructionSource(this.#around.graph.ledger, attached.path, text));
    else if (attached.kind === "prompt") this.#prompt(text);
    else if (attached.kind === "file")
      this.#chronicle.meet(attachedFile(this.#around.graph.ledger, attached.path, text, place));
    else this.#chronicle.note({ role: "system", text });
  }
}
