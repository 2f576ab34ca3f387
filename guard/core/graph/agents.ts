import { meaningOf } from "../functors/tools.ts";
import type { ToolMeaning, Toolset } from "../functors/toolset.ts";
import { stringOf } from "../json.ts";
import { callIdOf, callIn, detailsIn, type HostCall } from "./calls.ts";
import type { Entry, Ledger } from "./ledger.ts";
import { type Feed, mainAgent, Thread } from "./thread.ts";

export interface AgentFile {
  readonly agent: string;
  readonly file: string;
  /** The ID of the call that started the sub-agent. */
  readonly spawnedBy: string | undefined;
}

/** The transcripts of a conversation's sub-agents. */
export interface AgentTranscripts {
  list(): readonly AgentFile[];
  /** Finds one that is not listed. */
  locate?(agent: string): string | undefined;
  /** Brings a sub-agent's thread up to date with its file. */
  read(thread: Thread, file: string): void;
  /** The sub-agents whose work a call's output shows, though it did not start them. */
  shownBy?(call: HostCall): readonly string[];
}

/** The threads of a conversation, and what passes between them: tasks, messages and answers. */
export class Agents {
  readonly #ledger: Ledger;
  readonly #transcripts: () => AgentTranscripts | undefined;
  readonly #toolsets: readonly Toolset[];
  readonly #threads = new Map<string, Thread>();
  readonly #files = new Map<string, string>();
  /** For a sub-agent, the tool-use ID of the call that is known to have started it. */
  readonly #spawners = new Map<string, string>();
  /** For a sub-agent, the calls that could have started it when it was announced. */
  readonly #suspects = new Map<string, Entry[]>();
  readonly #resolving = new Set<string>();

  constructor(ledger: Ledger, toolsets: readonly Toolset[], transcripts: () => AgentTranscripts | undefined) {
    this.#toolsets = toolsets;
    this.#ledger = ledger;
    this.#transcripts = transcripts;
    for (const entry of ledger.entries) {
      if (entry.details.hook) this.#threadOf(entry.content.agent ?? mainAgent).restore(entry);
      const launched = stringOf(entry.details.launched);
      if (launched !== undefined) this.launched(launched, callIdOf(entry) ?? "");
    }
  }

  get main(): Thread {
    return this.#threadOf(mainAgent);
  }

  /** For what a call has to do with sub-agents, which is the same in any folder. */
  meaningOf(call: Omit<HostCall, "id"> | undefined): ToolMeaning {
    return call ? meaningOf(call, { cwd: "/", home: "/", toolsets: this.#toolsets }) : {};
  }

  knows(agent: string): boolean {
    return this.#threads.has(agent) || this.#suspects.has(agent) || this.#spawners.has(agent);
  }

  launched(agent: string, callId: string): void {
    this.#spawners.set(agent, callId);
  }

  announce(agent: string): void {
    if (!this.knows(agent)) this.#suspects.set(agent, this.#possibleSpawners());
  }

  /** The agent's thread, up to date with its transcript. A new one starts from the call that started it. */
  thread(agent: string, transcript?: string): Thread {
    const thread = this.#threadOf(agent);
    if (agent === mainAgent || this.#resolving.has(agent)) return thread;
    this.#resolving.add(agent);
    if (transcript !== undefined) this.#files.set(agent, transcript);
    if (!this.#files.has(agent)) this.#locate(agent);
    const spawn =
      this.#ledger.find(`spawn:${agent}`) ??
      thread.put(`spawn:${agent}`, { role: "system" }, this.#spawnerOf(agent));
    if (thread.written.entries.length === 0) thread.written.advance(spawn);
    const file = this.#files.get(agent);
    if (file !== undefined) this.#transcripts()?.read(thread, file);
    this.#resolving.delete(agent);
    return thread;
  }

  /** Reads the transcript of every sub-agent. */
  readAll(): void {
    this.#listFiles();
    for (const agent of [...this.#files.keys()]) this.thread(agent);
  }

  /** The context of each sub-agent whose work a call's output reports. */
  behindOutput(call: HostCall, reported: string | undefined): Entry[] {
    const { id } = call;
    const shown = this.#transcripts()?.shownBy?.(call) ?? [];
    const agents = shown.filter((agent) => agent !== mainAgent && this.knows(agent));
    if (this.meaningOf(call).spawns) {
      if (reported) this.launched(reported, id);
      else this.#listFiles();
      agents.push(...(reported ? [reported] : this.#startedBy(id)));
    }
    return agents.flatMap((agent) => this.thread(agent).context);
  }

  /** Hands a sub-agent's answer to its parent, which `feed` writes to if it is given. */
  deliver(agent: string, feed?: Feed): void {
    const answer = this.thread(agent).context;
    const callId = this.#spawners.get(agent) ?? "";
    const receipt = this.#ledger.find(`launch:${callId}`);
    const spawner = receipt?.inputs[0] ?? this.#ledger.find(`spawn:${agent}`)?.inputs.at(-1);
    const parent = feed ?? this.#threadOf(spawner?.content.agent ?? mainAgent);
    if (receipt && spawner) {
      // A background agent's call returns only now.
      const content = { role: "tool", resultOf: callIn(spawner) } as const;
      const details = { ...detailsIn(spawner), joins: answer.map(({ key }) => key) };
      const known = this.#ledger.find(`result:${callId}`);
      parent.meet(known ?? parent.put(`result:${callId}`, content, [receipt, ...answer], details));
    }
    parent.join(answer);
  }

  /** Delivers the answers of these sub-agents, and of those that these calls started. */
  deliverAll(named: readonly string[], callIds: readonly string[], feed: Feed): void {
    this.#listFiles();
    const agents = [...named, ...callIds.flatMap((id) => this.#startedBy(id))];
    for (const agent of new Set(agents.filter((name) => this.knows(name) || this.#files.has(name)))) {
      this.deliver(agent, feed);
    }
  }

  /** A message to another agent carries its sender's context. */
  send(start: Entry, recipient: string): void {
    const byName = this.#ledger.entries
      .filter(
        (entry) => entry.name.startsWith("call:") && this.meaningOf(callIn(entry)).agentName === recipient,
      )
      .flatMap((entry) => this.#startedBy(callIdOf(entry) ?? ""));
    const known = this.knows(recipient) ? [recipient] : byName;
    const everyone = recipient === "*" ? [...this.#threads.keys()] : [mainAgent];
    for (const agent of known.length > 0 ? known : everyone) this.thread(agent).join([start]);
  }

  #threadOf(agent: string): Thread {
    const thread = this.#threads.get(agent) ?? new Thread(agent, this.#ledger);
    this.#threads.set(agent, thread);
    return thread;
  }

  #listFiles(): void {
    for (const { agent, file, spawnedBy } of this.#transcripts()?.list() ?? []) {
      if (!this.#files.has(agent)) this.#files.set(agent, file);
      if (spawnedBy !== undefined) this.launched(agent, spawnedBy);
    }
  }

  #locate(agent: string): void {
    this.#listFiles();
    const file = !this.#files.has(agent) && this.#transcripts()?.locate?.(agent);
    if (file) this.#files.set(agent, file);
  }

  #startedBy(callId: string): string[] {
    return [...new Set([...this.#threads.keys(), ...this.#spawners.keys()])].filter((agent) => {
      const spawner = this.#spawners.get(agent);
      if (spawner !== undefined) return spawner === callId;
      return this.#ledger.find(`spawn:${agent}`)?.inputs.some((input) => callIdOf(input) === callId);
    });
  }

  #spawnerOf(agent: string): Entry[] {
    const id = this.#spawners.get(agent);
    // The call may stand in the transcript of another sub-agent.
    if (id !== undefined && !this.#ledger.find(`call:${id}`)) this.readAll();
    const call = this.#ledger.find(`start:${id}`) ?? this.#ledger.find(`call:${id}`);
    return call ? [call] : (this.#suspects.get(agent) ?? this.#possibleSpawners());
  }

  /** The spawning calls that are still running, or else all that the main conversation has read. */
  #possibleSpawners(): Entry[] {
    const ledger = this.#ledger;
    const taken = new Set(this.#spawners.values());
    const running: Entry[] = [];
    for (const entry of ledger.entries) {
      if (entry.name.startsWith("rewind:")) running.length = 0;
      const { spawns } = this.meaningOf(entry.content.toolCalls && callIn(entry));
      if (!spawns) continue;
      const id = callIdOf(entry) ?? "";
      const start = ledger.find(`start:${id}`);
      const over = taken.has(id) || ledger.find(`result:${id}`) || (ledger.find(`check:${id}`) && !start);
      if (!over || spawns === "many") running.push(start ?? entry);
    }
    const isCertain = running.some((entry) => this.meaningOf(callIn(entry)).spawns === "one");
    return isCertain ? running : [...running, ...this.main.context];
  }
}
