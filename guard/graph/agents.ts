import { type JsonObject, stringOf } from "../json.ts";
import { agentFiles, inheritedAgentFile } from "../transcript/files.ts";
import { type Call, callIdOf, callIn, detailsIn } from "./calls.ts";
import type { Entry, Ledger } from "./ledger.ts";
import { type Feed, mainAgent, Thread } from "./thread.ts";

const spawningTools = ["Agent", "Task", "Skill", "Workflow"];

export interface Transcripts {
  /** The main conversation's transcript. */
  main(): string | undefined;
  /** Brings a sub-agent's thread up to date with its file. */
  read(thread: Thread, file: string): void;
}

/** The threads of a conversation, and what passes between them: tasks, messages and answers. */
export class Agents {
  readonly #ledger: Ledger;
  readonly #transcripts: Transcripts;
  readonly #threads = new Map<string, Thread>();
  readonly #files = new Map<string, string>();
  /** For a sub-agent, the tool-use ID of the call that is known to have started it. */
  readonly #spawners = new Map<string, string>();
  /** For a sub-agent, the calls that could have started it when it was announced. */
  readonly #suspects = new Map<string, Entry[]>();
  readonly #resolving = new Set<string>();

  constructor(ledger: Ledger, transcripts: Transcripts) {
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
    if (file !== undefined) this.#transcripts.read(thread, file);
    this.#resolving.delete(agent);
    return thread;
  }

  /** Reads the transcript of every sub-agent. */
  readAll(): void {
    this.#listFiles();
    for (const agent of [...this.#files.keys()]) this.thread(agent);
  }

  /** The context of each sub-agent whose work a call's output reports. */
  behindOutput({ id, tool, args }: Call, response: JsonObject): Entry[] {
    const named = /(?:\/tasks\/|\/subagents\/\S*?agent-)([\w-]+)\.(?:output|jsonl)/g;
    const paths = [args.file_path, args.path, args.command]
      .filter((text) => typeof text === "string")
      .join(" ");
    const mentioned = [
      stringOf(args.task_id) ?? "",
      ...[...paths.matchAll(named)].map(([, agent = ""]) => agent),
    ];
    const agents = mentioned.filter((agent) => agent !== mainAgent && this.knows(agent));
    if (spawningTools.includes(tool)) {
      const reported = stringOf(response.agentId);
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

  /** Delivers the answers that a background task's notification announces. */
  deliverAnnounced(notification: string, feed: Feed): void {
    this.#listFiles();
    const named = (tag: string): string[] =>
      [...notification.matchAll(new RegExp(`<${tag}>([^<]+)</${tag}>`, "g"))].map(([, name = ""]) => name);
    const agents = [...named("task-id"), ...named("tool-use-id").flatMap((id) => this.#startedBy(id))];
    for (const agent of new Set(agents.filter((name) => this.knows(name) || this.#files.has(name)))) {
      this.deliver(agent, feed);
    }
  }

  /** A message to another agent carries its sender's context. */
  send(start: Entry, recipient: string): void {
    const byName = this.#ledger.entries
      .filter((entry) => entry.name.startsWith("call:") && callIn(entry)?.args.name === recipient)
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
    const transcript = this.#transcripts.main();
    for (const { agent, file, spawnedBy } of transcript ? agentFiles(transcript) : []) {
      if (!this.#files.has(agent)) this.#files.set(agent, file);
      if (spawnedBy !== undefined) this.launched(agent, spawnedBy);
    }
  }

  #locate(agent: string): void {
    this.#listFiles();
    const transcript = this.#transcripts.main();
    const file = !this.#files.has(agent) && transcript && inheritedAgentFile(transcript, agent);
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
      const tool = entry.content.toolCalls?.[0]?.tool;
      if (tool === undefined || !spawningTools.includes(tool)) continue;
      const id = callIdOf(entry) ?? "";
      const start = ledger.find(`start:${id}`);
      const over = taken.has(id) || ledger.find(`result:${id}`) || (ledger.find(`check:${id}`) && !start);
      // A workflow goes on starting agents after its call has returned.
      if (!over || tool === "Workflow") running.push(start ?? entry);
    }
    const isCertain = running.some((entry) => ["Agent", "Task"].includes(callIn(entry)?.tool ?? ""));
    return isCertain ? running : [...running, ...this.main.context];
  }
}
