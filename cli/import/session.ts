// Turns a conversation into the events that a protected agent would have recorded.

import type { Place } from "../../frame/errors.ts";
import type { Message, SessionEvent, ToolCall } from "../../runtime/index.ts";
import { History } from "../sessions/history.ts";
import type { Report } from "./report.ts";
import type { LoggedCall, LoggedResult, Speech, Turn } from "./turn.ts";

export interface Conversation {
  readonly name: string;
  readonly place: Place;
  readonly principal?: string | undefined;
  readonly at?: string | undefined;
  readonly turns: Iterable<Turn>;
}

interface OpenCall {
  readonly call: LoggedCall;
  readonly place: Place;
  /** The reply that made it, and its start if it ran. */
  inputs: readonly string[];
  runs: boolean;
}

interface Answer {
  readonly result: LoggedResult;
  readonly open: OpenCall | undefined;
}

/** A reply and the results that follow it. It is held until the next speech, as a result may say that a call never ran. */
interface Step {
  speech: Speech | undefined;
  readonly calls: OpenCall[];
  readonly answers: Answer[];
}

export function* eventsOf(
  { name, place, principal, at, turns }: Conversation,
  report: Report,
  roles?: readonly string[],
): Generator<SessionEvent> {
  const session = new Session(report, at);
  const source = place.line === undefined ? place.file : `${place.file}:${place.line}`;
  let isStarted = false;
  for (const turn of turns) {
    if (!isStarted) {
      report.sessions += 1;
      yield { type: "session", version: 1, name, principal, roles, at, ext: { source } };
    }
    isStarted = true;
    yield* session.add(turn);
  }
  yield* session.end();
}

class Session {
  readonly #report: Report;
  readonly #history = new History();
  /** The calls that have no result yet, by ID, oldest first. Some servers give all calls one ID. */
  readonly #open = new Map<string | undefined, OpenCall[]>();
  #step: Step = { speech: undefined, calls: [], answers: [] };
  #count = 0;
  /** The latest time that the log has given. */
  #now: string | undefined;

  constructor(report: Report, at: string | undefined) {
    this.#report = report;
    this.#now = at;
  }

  *add(turn: Turn): Generator<SessionEvent> {
    if (turn.kind === "result") {
      this.#step.answers.push({ result: turn, open: this.#close(turn) });
      return;
    }
    const { speech, answers } = this.#step;
    if (turn.continues && speech?.role === "assistant" && answers.length === 0) {
      this.#step.speech = { ...speech, text: speech.text + turn.text };
    } else {
      yield* this.#flush();
      this.#step.speech = turn;
    }
    for (const call of turn.calls) {
      const open = {
        call,
        place: this.#report.place,
        inputs: [],
        runs: call.approval === undefined && !call.invalid,
      };
      this.#step.calls.push(open);
      const namesakes = this.#open.get(call.id) ?? [];
      // Those of an earlier reply were never answered, and must not take this call's result.
      if (namesakes[0]?.inputs.length) this.#abandon(namesakes.splice(0));
      this.#open.set(call.id, [...namesakes, open]);
    }
  }

  *end(): Generator<SessionEvent> {
    yield* this.#flush();
    for (const calls of this.#open.values()) this.#abandon(calls);
  }

  #abandon(calls: readonly OpenCall[]): void {
    for (const { runs, call, place } of calls) {
      if (runs && !call.repeated)
        this.#report.note("calls with no result, which are checked and started", place);
    }
  }

  /** The call that a result answers: by ID, or where either has none, by the tool's name or else by order. */
  #close({ callId, tool, outcome, refusals }: LoggedResult): OpenCall | undefined {
    const candidates =
      callId === undefined
        ? this.#step.calls.filter((open) => this.#open.get(open.call.id)?.includes(open))
        : (this.#open.get(callId) ?? this.#open.get(undefined) ?? []);
    const open = candidates.find(({ call }) => call.tool === tool) ?? candidates[0];
    if (open === undefined) {
      this.#report.note("results whose call is not in the log, which have no arguments");
      return undefined;
    }
    const others = this.#open.get(open.call.id)?.filter((other) => other !== open) ?? [];
    if (others.length > 0) this.#open.set(open.call.id, others);
    else this.#open.delete(open.call.id);
    open.runs = outcome !== "refused" && !open.call.invalid && !refusals?.includes(open.call.approval);
    return open;
  }

  *#flush(): Generator<SessionEvent> {
    const { speech, calls, answers } = this.#step;
    this.#step = { speech: undefined, calls: [], answers: [] };
    if (speech !== undefined) {
      const { role, text, agent, at } = speech;
      const toolCalls = calls.length > 0 ? calls.map(({ call }) => toolCallOf(call)) : undefined;
      const reads = role === "assistant" || role === "agent";
      const inputs = reads ? this.#history.asInputs() : {};
      const id = yield* this.#message({ role, text, agent, toolCalls, ...inputs }, at);
      if (reads) this.#history.addReader(id);
      else this.#history.add(id);
      const answered = new Set(answers.map(({ open }) => open));
      for (const open of calls) {
        open.inputs = [id];
        if (!open.runs)
          this.#report.skip("calls that did not run, being refused, unapproved or invalid", open.place);
        else {
          const start = yield* this.#start(open, id);
          if (!answered.has(open)) this.#history.add(start);
        }
      }
    }
    for (const { result, open } of answers) {
      const { text, outcome, metadata, at } = result;
      const call = open ? toolCallOf(open.call) : { tool: result.tool ?? "unknown", args: {} };
      const of =
        outcome === "refused" || open?.runs === false
          ? {}
          : outcome === "failed"
            ? { failureOf: call }
            : { resultOf: call };
      const message = { text, ...of, metadata, key: open?.call.id ?? result.callId, inputs: open?.inputs };
      this.#history.add(yield* this.#message({ role: "tool", ...message }, at));
    }
  }

  *#start(open: OpenCall, reply: string): Generator<SessionEvent, string> {
    const { call, place } = open;
    const action = toolCallOf(call);
    const report = this.#report;
    if (call.repeated) report.skip("checks of calls that an earlier request holds too", place);
    else {
      report.checks += 1;
      if (this.#now === undefined) report.untimed += 1;
      if (call.byProvider) report.note("calls that the provider ran, which no adapter could stop", place);
      const ext = call.id === undefined ? undefined : { call: call.id };
      yield { type: "check", action, inputs: [reply], expect: "allow", at: this.#now, ext };
    }
    const start = yield* this.#message(
      { role: "tool", startOf: action, key: call.id, inputs: [reply] },
      this.#now,
    );
    open.inputs = [reply, start];
    return start;
  }

  *#message(message: Message, at: string | undefined): Generator<SessionEvent, string> {
    this.#now = at ?? this.#now;
    this.#report.messages += 1;
    const id = `m${++this.#count}`;
    yield { type: "message", id, ...message, at };
    return id;
  }
}

function toolCallOf({ tool, args }: LoggedCall): ToolCall {
  return { tool, args };
}
