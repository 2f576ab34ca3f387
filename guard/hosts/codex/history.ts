import { basename, join, resolve } from "node:path";
import type { HostEvent } from "../../core/events.ts";
import { textsIn } from "../../core/functors/meaning.ts";
import type { AgentFile, AgentTranscripts } from "../../core/graph/agents.ts";
import type { GraphBuilder, History, Setting } from "../../core/graph/builder.ts";
import { mainAgent, type Thread } from "../../core/graph/thread.ts";
import { type JsonObject, objectOf, stringOf } from "../../core/json.ts";
import { foldersUp, repositoryOf } from "../../core/paths.ts";
import { Tail } from "../../core/tail.ts";
import { headerOf, rolloutOf } from "./rollout/files.ts";
import { RolloutReader } from "./rollout/reader.ts";
import { withoutNamespace } from "./tools.ts";

interface Rollout {
  readonly tail: Tail;
  lines: number;
  /** A sub-agent's file may begin with a copy of its parent's lines. */
  ownFrom: number;
}

export class CodexHistory implements History {
  readonly graph: GraphBuilder;
  runningTurn: string | undefined;
  readonly #readers = new Map<Thread, RolloutReader>();
  readonly #rollouts = new Map<string, Rollout>();
  readonly #files = new Map<string, string>();
  readonly #spawners = new Map<string, string>();
  readonly #paths = new Map<string, string>();
  #main: string | undefined;
  /** The thread whose history a fork shares, if its file cannot be found. */
  #lostOrigin: string | undefined;

  readonly agents: AgentTranscripts = {
    list: () =>
      [...new Set([...this.#files.keys(), ...this.#spawners.keys()])].flatMap((agent): AgentFile[] => {
        const file = this.#files.get(agent) ?? (this.#main && rolloutOf(agent, this.#main));
        if (file) this.#files.set(agent, file);
        return file ? [{ agent, file, spawnedBy: this.#spawners.get(agent) }] : [];
      }),
    read: (thread, file) => this.#read(thread, file),
    shownBy: ({ tool, args }) =>
      /^(?:wait|close)_agent$/.test(withoutNamespace(tool))
        ? textsIn(args, "targets", "target", "ids", "id")
        : [],
  };

  constructor(graph: GraphBuilder) {
    this.graph = graph;
  }

  get hasRecords(): boolean {
    return this.#readerOf(this.graph.agents.main).hasRecords;
  }

  get damagedLines(): number {
    return [...this.#rollouts.values()].reduce((sum, { tail }) => sum + tail.damagedLines, 0);
  }

  get obstacle(): string | undefined {
    if (this.#lostOrigin !== undefined) {
      return `sasy-guard cannot judge this fork, since it cannot read the conversation that it came from (${this.#lostOrigin}), which may be compressed or deleted. The user can resume that one, or start a new one.`;
    }
    return this.graph.ledger.find("fork") && !this.hasRecords
      ? "sasy-guard cannot judge this call until Codex has saved the forked conversation. Repeat the call."
      : undefined;
  }

  catchUp({ news, session, agent, transcript, original }: HostEvent, { cwd }: Setting): void {
    this.runningTurn =
      news.kind === "call" || news.kind === "results" ? stringOf(original.turn_id) : undefined;
    const file = transcript && resolve(cwd, transcript);
    // A sub-agent's events name its own rollout, all but the last, which names its parent's.
    if (file && agent && news.kind !== "agent-stop") this.#files.set(agent, file);
    if (file) this.#main = agent ? (this.#main ?? rolloutOf(session, file)) : file;
    if (this.#main !== undefined) this.#read(this.graph.agents.main, this.#main);
    // The call that started it may stand in the rollout of another sub-agent.
    const parent = file && agent && stringOf(headerOf(file).parent_thread_id);
    if (parent && parent !== session) this.graph.agents.thread(parent);
  }

  complete({ news, original }: HostEvent): void {
    if (news.kind === "start" && original.source === "fork")
      this.graph.ledger.add("fork", { role: "system" }, []);
  }

  instructionFiles({ project, agentConfig }: Setting): string[] {
    const above = foldersUp(project);
    const folders = above.slice(0, above.indexOf(repositoryOf(project) ?? project) + 1);
    return [agentConfig, ...folders].flatMap((folder) =>
      ["AGENTS.md", "AGENTS.override.md"].map((name) => join(folder, name)),
    );
  }

  spawned(agent: string, callId: string, path?: string): void {
    this.#spawners.set(agent, callId);
    this.graph.agents.launched(agent, callId);
    if (path !== undefined) this.#paths.set(path, agent);
  }

  agentAt(path: string): string | undefined {
    return this.#paths.get(path);
  }

  /** Takes in the file's new lines, up to the one whose ordinal is `end`. */
  #read(thread: Thread, file: string, end = Number.POSITIVE_INFINITY): void {
    const rollout = this.#rollouts.get(file) ?? { tail: new Tail(file), lines: 0, ownFrom: 0 };
    this.#rollouts.set(file, rollout);
    for (const line of rollout.tail.read()) {
      const ordinal = typeof line.ordinal === "number" ? line.ordinal : rollout.lines;
      if (ordinal >= end) return;
      if (rollout.lines++ === 0 && line.type === "session_meta") {
        const header = objectOf(line.payload);
        rollout.ownFrom = thread.agent === mainAgent ? 0 : Number(header.subagent_history_start_ordinal ?? 0);
        if (thread.agent === mainAgent) this.#readOrigin(thread, file, objectOf(header.history_base));
      } else if (ordinal < rollout.ownFrom) continue;
      this.#readerOf(thread).take(`${basename(file, ".jsonl").slice(-36)}:${ordinal}`, line);
    }
  }

  /** A fork's past stays in the rollout of the thread that it came from. */
  #readOrigin(thread: Thread, file: string, { thread_id: id, end_ordinal_exclusive: end }: JsonObject): void {
    if (typeof id !== "string") return;
    const origin = rolloutOf(id, file);
    if (origin === undefined) this.#lostOrigin = id;
    else if (!this.#rollouts.has(origin))
      this.#read(thread, origin, typeof end === "number" ? end : undefined);
  }

  #readerOf(thread: Thread): RolloutReader {
    const reader = this.#readers.get(thread) ?? new RolloutReader(thread, this);
    this.#readers.set(thread, reader);
    return reader;
  }
}
