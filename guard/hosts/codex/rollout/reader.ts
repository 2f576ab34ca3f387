import type { Folders } from "../../../core/functors/toolset.ts";
import { Chronicle, type Graph } from "../../../core/graph/chronicle.ts";
import type { Entry } from "../../../core/graph/ledger.ts";
import { textIn } from "../../../core/graph/text.ts";
import { mainAgent, type Thread } from "../../../core/graph/thread.ts";
import { type JsonObject, listOf, objectOf, stringOf } from "../../../core/json.ts";
import { spawnedIn } from "../events.ts";
import { callIn, completedIn, type PlacedCall, reportIn } from "./calls.ts";

export interface Surroundings {
  readonly graph: Graph & { readonly place: Folders };
  /** The ID of the turn that is running, if the event in hand tells. */
  readonly runningTurn: string | undefined;
  /** Notes a sub-agent that a call has started, and the path by which messages name it. */
  spawned(agent: string, callId: string, path?: string): void;
  agentAt(path: string): string | undefined;
}

/** Codex puts its own context into messages with the user's role. */
const addedContext = /^\s*(?:<\w[\w -]*>|# AGENTS\.md instructions)/;

/** Turns one thread's rollout lines into messages. They form a list, which a compaction only adds to. */
export class RolloutReader {
  hasRecords = false;
  readonly #isMain: boolean;
  readonly #chronicle: Chronicle;
  readonly #around: Surroundings;
  /** The tool of each call, by its ID. */
  readonly #tools = new Map<string, string>();
  /** The context before each of the user's prompts. */
  readonly #turnStarts: (readonly Entry[])[] = [];
  readonly #turns = new Set<unknown>();
  #cwd: string | undefined;

  constructor(thread: Thread, around: Surroundings) {
    this.#isMain = thread.agent === mainAgent;
    this.#chronicle = new Chronicle(thread, around.graph);
    this.#around = around;
  }

  take(id: string, { type, payload: given }: JsonObject): void {
    const payload = objectOf(given);
    this.#chronicle.begin(id);
    if (type === "session_meta" || type === "turn_context") {
      this.hasRecords = true;
      this.#cwd = stringOf(payload.cwd) ?? this.#cwd;
      this.#turns.add(payload.turn_id);
    } else if (type === "response_item") {
      this.hasRecords = true;
      this.#takeItem(id, payload);
    } else if (type === "compacted") this.#note("system", payload.message);
    else if (type === "inter_agent_communication") this.#takeMessage(payload);
    else if (payload.type === "item_completed") this.#takeCompleted(id, objectOf(payload.item));
    else if (payload.type === "thread_rolled_back") this.#rollBack(id, Number(payload.num_turns));
  }

  get #folder(): string {
    return this.#cwd ?? this.#around.graph.place.cwd;
  }

  #note(role: "assistant" | "system" | "agent", content: unknown): void {
    const text = textIn(content);
    if (text !== "") this.#chronicle.note({ role, text });
  }

  #call(id: string, { tool, args, cwd }: PlacedCall): void {
    if (this.#tools.has(id)) return;
    this.#tools.set(id, tool);
    this.#chronicle.call({ id, tool, args }, { ...this.#around.graph.place, cwd });
  }

  #takeItem(record: string, item: JsonObject): void {
    const type = String(item.type);
    const callId = stringOf(item.call_id) ?? record;
    if (type === "message") this.#takeText(item);
    else if (type === "agent_message") this.#takeMessage(item);
    else if (type === "reasoning") this.#note("assistant", item.summary);
    else if (type === "web_search_call") this.#takeCompleted(record, item);
    else if (/^(?:function|custom_tool|local_shell)_call$/.test(type))
      this.#call(callId, callIn(item, this.#folder));
    else if (type.endsWith("_output")) {
      const report = reportIn(item, this.#tools.get(callId));
      const agent = this.#tools.get(callId)?.endsWith("spawn_agent") ? spawnedIn(report.text) : undefined;
      if (agent) this.#around.spawned(agent, callId);
      this.#chronicle.output({ callId, ...report });
    }
  }

  #takeText({ role, content }: JsonObject): void {
    const text = textIn(listOf(content).map((part) => objectOf(part).text));
    if (role !== "user" || addedContext.test(text)) {
      const agent = /^<subagent_notification>\s*\{"agent_\w+":"([\w-]+)"/.exec(text)?.[1];
      if (agent) this.#around.graph.agents.deliverAll([agent], [], this.#chronicle);
      this.#note(role === "assistant" ? "assistant" : "system", text);
    } else {
      this.#turnStarts.push(this.#chronicle.context);
      this.#chronicle.prompt(text, this.#isMain ? "user" : "agent");
    }
  }

  /** What an agent sends down to its own sub-agents is carried by its call. */
  #takeMessage({ author, recipient, content }: JsonObject): void {
    const sender = `${recipient}/`.startsWith(`${author}/`)
      ? undefined
      : this.#around.agentAt(String(author));
    if (sender) this.#chronicle.join(this.#around.graph.agents.thread(sender).context);
    this.#note(
      "agent",
      typeof content === "string" ? content : listOf(content).map((part) => objectOf(part).text),
    );
  }

  #takeCompleted(record: string, item: JsonObject): void {
    const callId = stringOf(item.id) ?? record;
    if (item.type === "SubAgentActivity" && item.kind === "started") {
      this.#around.spawned(String(item.agent_thread_id), callId, stringOf(item.agent_path));
    }
    const completed = completedIn(item, this.#folder);
    if (!completed) return;
    this.#call(callId, completed.call);
    this.#chronicle.output({ callId, text: completed.text, outcome: completed.outcome });
  }

  #rollBack(record: string, turns: number): void {
    const { graph, runningTurn } = this.#around;
    if (!(turns > 0) || graph.ledger.find(`forged:${record}`)) return;
    // Nobody can go back in the middle of a turn, so the agent itself must have written this line.
    if (!graph.ledger.find(`rewind:${record}`) && runningTurn !== undefined && this.#turns.has(runningTurn)) {
      this.#chronicle.put(`forged:${record}`, { role: "system" }, this.#chronicle.context);
      return;
    }
    const [base] = this.#turnStarts.splice(-turns);
    if (base) this.#chronicle.rewind(base);
  }
}
