import { resolve } from "node:path";
import type { HostEvent } from "../../core/events.ts";
import { textsIn } from "../../core/functors/meaning.ts";
import type { AgentTranscripts } from "../../core/graph/agents.ts";
import type { GraphBuilder, History, Setting } from "../../core/graph/builder.ts";
import type { Thread } from "../../core/graph/thread.ts";
import { type JsonObject, stringOf } from "../../core/json.ts";
import { attachmentsOnDisk, deliverAnnounced, startingInstructions } from "./prompts.ts";
import { agentFiles, inheritedAgentFile } from "./transcript/files.ts";
import { TranscriptLibrary } from "./transcript/library.ts";

/** A background task's output and a sub-agent's transcript are files that any tool can read. */
function agentsNamedIn(args: JsonObject): string[] {
  const files = /(?:\/tasks\/|\/subagents\/\S*?agent-)([\w-]+)\.(?:output|jsonl)/g;
  const paths = textsIn(args, "file_path", "path", "command").join(" ");
  return [...textsIn(args, "task_id"), ...[...paths.matchAll(files)].map(([, agent = ""]) => agent)];
}

export class ClaudeCodeHistory implements History {
  readonly graph: GraphBuilder;
  runningTurn: string | undefined;
  readonly #library: TranscriptLibrary = new TranscriptLibrary(this);
  #transcript: string | undefined;

  readonly agents: AgentTranscripts = {
    list: () => (this.#transcript ? agentFiles(this.#transcript) : []),
    locate: (agent) => this.#transcript && inheritedAgentFile(this.#transcript, agent),
    read: (thread, file) => this.#library.read(thread, file),
    shownBy: ({ args }) => agentsNamedIn(args),
  };

  constructor(graph: GraphBuilder) {
    this.graph = graph;
  }

  get hasRecords(): boolean {
    return this.#library.hasRecords(this.graph.agents.main);
  }

  get damagedLines(): number {
    return this.#library.damagedLines;
  }

  /** No hook names a fork's origin, so all that it has read is unknown until its transcript is written. */
  get obstacle(): string | undefined {
    return this.graph.ledger.find("fork") && !this.hasRecords
      ? "sasy-guard cannot judge this call until Claude Code has saved the forked conversation. Repeat the call."
      : undefined;
  }

  catchUp({ news, agent, transcript, original }: HostEvent, { cwd }: Setting): void {
    const isMidTurn = !agent && (news.kind === "call" || news.kind === "results");
    this.runningTurn = (isMidTurn && stringOf(original.prompt_id)) || undefined;
    if (transcript) this.#transcript = resolve(cwd, transcript);
    if (this.#transcript !== undefined) this.#library.read(this.graph.agents.main, this.#transcript);
  }

  complete({ news, original }: HostEvent, thread: Thread): void {
    const { ledger, agents, place } = this.graph;
    if (news.kind === "start" && original.source === "fork") ledger.add("fork", { role: "system" }, []);
    if (news.kind !== "prompt") return;
    if (news.role === "agent") deliverAnnounced(news.text, agents, thread);
    else thread.join(attachmentsOnDisk(ledger, news.text, place));
  }

  instructionFiles({ project, agentConfig }: Setting): string[] {
    return startingInstructions(project, agentConfig);
  }
}
