import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { CallResult, HostEvent } from "../events.ts";
import type { Folders, Place, Toolset } from "../functors/toolset.ts";
import type { HostFolders } from "../settings/installation.ts";
import { Agents, type AgentTranscripts } from "./agents.ts";
import { callIn, detailsOf, type HostCall } from "./calls.ts";
import type { Entry, Ledger } from "./ledger.ts";
import { recordOutput } from "./outputs.ts";
import { instructionSource, instructionsOnDisk, promptSource } from "./sources.ts";
import { textIn } from "./text.ts";
import { mainAgent, type Thread } from "./thread.ts";

export type Setting = Place & HostFolders;

/** A host's reader of one conversation's transcripts. It writes to the graph through a `Chronicle`. */
export interface History {
  /** Takes in what the transcripts have gained. It comes before each event, and must never wait. */
  catchUp(event: HostEvent, setting: Setting): void;
  /** Adds what only the host knows of an event, once the core has recorded its news. */
  complete?(event: HostEvent, thread: Thread): void;
  /** The files that the host puts before the model at the start. Those that are missing are passed over. */
  instructionFiles(setting: Setting): readonly string[];
  readonly agents?: AgentTranscripts;
  /** Why no call can be judged yet, if none can. */
  readonly obstacle?: string | undefined;
  /** Whether the main transcript holds any record of a conversation. */
  readonly hasRecords: boolean;
  readonly damagedLines: number;
}

/** Builds a conversation's graph from its host's events and transcripts. */
export class GraphBuilder {
  readonly ledger: Ledger;
  readonly agents: Agents;
  readonly history: History;
  /** Where the event in hand took place. */
  place: Folders = { cwd: "/", home: "/" };
  /** The rewind after which the starting instructions were last read. */
  #instructedAt: number | undefined;

  constructor(ledger: Ledger, toolsets: readonly Toolset[], host: { history(graph: GraphBuilder): History }) {
    this.ledger = ledger;
    this.agents = new Agents(ledger, toolsets, () => this.history.agents);
    this.history = host.history(this);
  }

  catchUp(event: HostEvent, setting: Setting): void {
    this.place = { cwd: setting.cwd, home: setting.home };
    this.history.catchUp(event, setting);
  }

  /** Records what the transcript has gained, and then what the event itself tells. */
  take(event: HostEvent, setting: Setting): void {
    const { news, agent = mainAgent } = event;
    this.catchUp(event, setting);
    const { main } = this.agents;
    if (news.kind === "start" || this.#instructedAt !== main.rewinds) {
      const files = this.history.instructionFiles(setting);
      main.join(files.flatMap((file) => instructionsOnDisk(this.ledger, file)));
      this.#instructedAt = main.rewinds;
    }

    if (news.kind === "agent-start") this.agents.announce(agent);
    else if (news.kind === "agent-stop") this.#takeAnswer(event, news.answer, news.transcript);
    else this.#takeInThread(this.agents.thread(agent), event);
  }

  /** Records a proposed call, and returns the message on which it is judged. */
  propose(call: HostCall, agent = mainAgent): Entry {
    const thread = this.agents.thread(agent);
    this.#recordCall(thread, call);
    return thread.put(`check:${call.id}`, { role: "system" }, thread.context);
  }

  start(call: HostCall, check: Entry): void {
    const { id, tool, args } = call;
    const thread = this.agents.thread(check.content.agent ?? mainAgent);
    const content = { role: "tool", startOf: { tool, args } } as const;
    const start = thread.put(`start:${id}`, content, [check], detailsOf(args, this.place));
    const { recipient } = this.agents.meaningOf(call);
    if (recipient !== undefined) this.agents.send(start, recipient);
  }

  #takeInThread(thread: Thread, event: HostEvent): void {
    const { news } = event;
    if (news.kind === "prompt") thread.join([promptSource(this.ledger, textIn(news.text), news.role)]);
    else if (news.kind === "results") for (const result of news.results) this.#recordResult(thread, result);
    else if (news.kind === "instructions") {
      const path = resolve(this.place.cwd, news.path);
      thread.join(
        news.text === undefined
          ? instructionsOnDisk(this.ledger, path)
          : [instructionSource(this.ledger, path, news.text)],
      );
    }
    this.history.complete?.(event, thread);
  }

  #recordCall(thread: Thread, { id, tool, args }: HostCall): void {
    if (this.ledger.find(`call:${id}`)) return;
    const content = { role: "assistant", toolCalls: [{ tool, args }] } as const;
    thread.put(`call:${id}`, content, thread.context, detailsOf(args, this.place));
  }

  #recordResult(thread: Thread, { call, ...output }: CallResult): void {
    this.#recordCall(thread, call);
    const start = this.ledger.find(`start:${call.id}`);
    // The host's prompt may have let it run, or another hook may have rewritten its input. What ran counts.
    if (
      output.firstHand &&
      !isDeepStrictEqual(start && callIn(start), { tool: call.tool, args: call.args })
    ) {
      const origin = start ?? this.ledger.find(`check:${call.id}`) ?? this.ledger.find(`call:${call.id}`);
      this.start(call, origin as Entry);
    }
    recordOutput({ ...output, callId: call.id }, thread, thread.context, this);
  }

  #takeAnswer(
    { agent = mainAgent, agentType }: HostEvent,
    text: string | undefined,
    transcript: string | undefined,
  ): void {
    // The host's own helpers, such as the one that writes a summary, have no type and answer nobody.
    if (agent === mainAgent || (!agentType && !this.agents.knows(agent))) return;
    const thread = this.agents.thread(agent, transcript);
    if (text && !thread.context.some(({ content }) => content.text === text)) {
      thread.put("answer", { role: "assistant", text }, thread.context);
    }
    this.agents.deliver(agent);
  }
}
