import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { HookEvent, ToolEvent } from "../events.ts";
import { objectOf, stringOf } from "../json.ts";
import { TranscriptLibrary } from "../transcript/library.ts";
import { Agents } from "./agents.ts";
import { type Call, callIn, detailsOf, type Place } from "./calls.ts";
import type { Entry, Ledger } from "./ledger.ts";
import { type Output, recordOutput } from "./outputs.ts";
import {
  attachmentsOnDisk,
  instructionsOnDisk,
  isNotification,
  promptSource,
  startingInstructions,
} from "./sources.ts";
import { outputOf, textIn } from "./text.ts";
import { mainAgent, type Thread } from "./thread.ts";

export interface Setting extends Place {
  /** The directory in which Claude Code was started. */
  readonly project: string;
  readonly agentConfig: string;
}

export function callOf({ tool_use_id, tool_name, tool_input }: ToolEvent): Call {
  return { id: tool_use_id ?? randomUUID(), tool: tool_name, args: tool_input };
}

/** Builds a conversation's graph from its hook events and transcripts. */
export class GraphBuilder {
  readonly ledger: Ledger;
  readonly agents: Agents;
  readonly transcripts: TranscriptLibrary = new TranscriptLibrary(this);
  place: Place = { cwd: "/", home: "/" };
  runningTurn: string | undefined;
  #transcript: string | undefined;
  /** The rewind after which the starting instructions were last read. */
  #instructedAt: number | undefined;

  constructor(ledger: Ledger) {
    this.ledger = ledger;
    this.agents = new Agents(ledger, {
      main: () => this.#transcript,
      read: (thread, file) => this.transcripts.read(thread, file),
    });
  }

  /** No hook names a fork's origin, so all that it has read is unknown until its transcript is written. */
  get awaitsHistory(): boolean {
    return this.ledger.find("fork") !== undefined && !this.transcripts.hasRecords(this.agents.main);
  }

  readTranscript(file: string | undefined, place: Place): void {
    this.place = { cwd: place.cwd, home: place.home };
    this.#transcript = file ?? this.#transcript;
    if (this.#transcript !== undefined) this.transcripts.read(this.agents.main, this.#transcript);
  }

  /** Records what the transcript has gained, and then what the event itself tells. */
  take(event: HookEvent, setting: Setting): void {
    const { hook_event_name: name, agent_id: agent = mainAgent, call } = event;
    this.runningTurn = agent === mainAgent && (call || event.tool_calls) ? event.prompt_id : undefined;
    this.readTranscript(event.transcript_path && resolve(setting.cwd, event.transcript_path), setting);
    const { main } = this.agents;
    if (name === "SessionStart" || this.#instructedAt !== main.rewinds) {
      const files = startingInstructions(setting.project, setting.agentConfig);
      main.join(files.flatMap((file) => instructionsOnDisk(this.ledger, file)));
      this.#instructedAt = main.rewinds;
    }

    if (name === "SessionStart" && event.source === "fork") this.ledger.add("fork", { role: "system" }, []);
    if (name === "SubagentStart") this.agents.announce(agent);
    else if (name === "SubagentStop") this.#takeAnswer(agent, event);
    else this.#takeInThread(this.agents.thread(agent), event);
  }

  /** Records a proposed call, and returns the message on which it is judged. */
  propose(call: Call, agent = mainAgent): Entry {
    const thread = this.agents.thread(agent);
    this.#recordCall(thread, call);
    return thread.put(`check:${call.id}`, { role: "system" }, thread.context);
  }

  start({ id, tool, args }: Call, check: Entry): void {
    const thread = this.agents.thread(check.content.agent ?? mainAgent);
    const content = { role: "tool", startOf: { tool, args } } as const;
    const start = thread.put(`start:${id}`, content, [check], detailsOf(args, this.place));
    if (tool === "SendMessage") this.agents.send(start, stringOf(args.to ?? args.recipient) ?? "*");
  }

  #takeInThread(thread: Thread, { hook_event_name: name, call, ...event }: HookEvent): void {
    if (name === "UserPromptSubmit" && event.prompt) {
      thread.join([promptSource(this.ledger, textIn(event.prompt))]);
      if (isNotification(event.prompt)) this.agents.deliverAnnounced(event.prompt, thread);
      else thread.join(attachmentsOnDisk(this.ledger, event.prompt, this.place));
    } else if (name === "InstructionsLoaded" && event.file_path) {
      thread.join(instructionsOnDisk(this.ledger, resolve(this.place.cwd, event.file_path)));
    } else if (name === "PostToolUse" && call) {
      this.#recordOutput(thread, call, outputOf(call.tool_name, call.tool_response), "returned");
    } else if (name === "PostToolUseFailure" && call) {
      this.#recordOutput(thread, call, textIn(call.error ?? call.tool_response), "failed");
    } else if (name === "PostToolBatch") {
      for (const each of event.tool_calls ?? [])
        this.#recordOutput(thread, each, textIn(each.tool_response), "unsure");
    }
  }

  #recordCall(thread: Thread, { id, tool, args }: Call): void {
    if (this.ledger.find(`call:${id}`)) return;
    const content = { role: "assistant", toolCalls: [{ tool, args }] } as const;
    thread.put(`call:${id}`, content, thread.context, detailsOf(args, this.place));
  }

  #recordOutput(thread: Thread, event: ToolEvent, text: string, outcome: Output["outcome"]): void {
    const call = callOf(event);
    const firstHand = outcome !== "unsure";
    this.#recordCall(thread, call);
    const start = this.ledger.find(`start:${call.id}`);
    // The host's prompt may have let it run, or another hook may have rewritten its input. What ran counts.
    if (firstHand && !isDeepStrictEqual(start && callIn(start), { tool: call.tool, args: call.args })) {
      const origin = start ?? this.ledger.find(`check:${call.id}`) ?? this.ledger.find(`call:${call.id}`);
      this.start(call, origin as Entry);
    }
    const response = objectOf(event.tool_response);
    recordOutput({ callId: call.id, text, outcome, response, firstHand }, thread, thread.context, this);
  }

  #takeAnswer(agent: string, event: HookEvent): void {
    // The host's own helpers, such as the one that writes a summary, have no type and answer nobody.
    if (agent === mainAgent || (!event.agent_type && !this.agents.knows(agent))) return;
    const thread = this.agents.thread(agent, event.agent_transcript_path);
    const text = event.last_assistant_message;
    if (text && !thread.context.some(({ content }) => content.text === text)) {
      thread.put("answer", { role: "assistant", text }, thread.context);
    }
    this.agents.deliver(agent);
  }
}
