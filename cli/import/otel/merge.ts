// Each model call repeats the history before it, whole or trimmed, and a tool's span repeats its call and result.
// This gives each of them once.
import { digest } from "../../../adapters/core/text.ts";
import { isUnique, keyOf, type Repeats } from "../repeats.ts";
import type { Report } from "../report.ts";
import { timeOf } from "../time.ts";
import type { LoggedCall, LoggedResult, Speech, Turn } from "../turn.ts";
import type { Step } from "./steps.ts";

export interface ToolRun {
  readonly call: LoggedCall;
  readonly result: LoggedResult;
  /** Both are captured only on request. */
  readonly hasArguments: boolean;
  readonly hasResult: boolean;
}

interface Unanswered {
  readonly call: LoggedCall;
  ran?: { readonly run: ToolRun; readonly step: Step };
  /** Only a tool's span has shown the call so far. */
  isFromSpan?: boolean;
}

class Tally {
  readonly #counts = new Map<string, number>();

  count(key: string): number {
    return this.#counts.get(key) ?? 0;
  }

  /** Returns the new count. */
  add(key: string): number {
    const count = this.count(key) + 1;
    this.#counts.set(key, count);
    return count;
  }
}

const textKey = ({ role, text }: Speech): string => digest(role, text.trim());

export class Merger {
  readonly #report: Report;
  readonly #follow: ReturnType<Repeats["follow"]>;
  /** How often each text and each call has been given. A user may well say "yes" twice. */
  readonly #given = new Tally();
  readonly #callIds = new Set<string | undefined>();
  readonly #unanswered = new Set<Unanswered>();

  constructor(repeats: Repeats, report: Report) {
    this.#follow = repeats.follow();
    this.#report = report;
  }

  *input(turns: readonly Turn[], step: Step): Generator<Turn> {
    const fresh = this.#freshAmong(turns, step);
    // Results before a reply that is already known were given with it, unless they came late.
    const lastKnown = turns.findLastIndex(
      (turn, index) => turn.kind === "speech" && turn.role === "assistant" && fresh[index] === undefined,
    );
    for (const [index, turn] of turns.entries()) {
      const speech = fresh[index];
      if (turn.kind === "result") yield* this.#result(turn, index > lastKnown);
      else if (speech !== undefined) {
        yield* this.#ended(step);
        // No person writes to a sub-agent: its prompt comes from the model that called it.
        const isHandedOver = speech.role === "user" && step.within !== undefined;
        const at = index === turns.length - 1 ? timeOf(step.span.start) : undefined;
        yield this.#speak({ ...speech, role: isHandedOver ? "agent" : speech.role, at }, false);
      }
    }
  }

  /** For each turn that is a speech, what is new in it. */
  #freshAmong(turns: readonly Turn[], { span }: Step): (Speech | undefined)[] {
    const here = new Tally();
    const isNew = (key: string): boolean => {
      if (here.add(key) <= this.#given.count(key)) return false;
      this.#given.add(key);
      return true;
    };
    let previous = "";
    return turns.map((turn, index) => {
      if (turn.kind === "result") return undefined;
      const key = textKey(turn);
      let isTextNew = isNew(key);
      // Trimming may have dropped the first "yes", so the last prompt is also known by what it answers.
      if (turn.role === "user" && index === turns.length - 1) {
        isTextNew = this.#given.add(digest(span.trace, previous, key)) === 1 || isTextNew;
      }
      if (turn.role !== "system") previous = key;
      const calls = turn.calls.filter((call) => isNew(digest(keyOf(call))) && !this.#adopt(call));
      return (turn.calls.length > 0 ? calls.length > 0 : isTextNew) ? { ...turn, calls } : undefined;
    });
  }

  /** Whether a tool's span, which may lack the ID or the arguments, has given this call already. */
  #adopt({ id, tool }: LoggedCall): boolean {
    for (const open of this.#unanswered) {
      if (!open.isFromSpan || open.call.tool !== tool || (open.call.id ?? id) !== id) continue;
      open.isFromSpan = false;
      this.#callIds.add(id);
      return true;
    }
    return false;
  }

  *output(turns: readonly Turn[], step: Step): Generator<Turn> {
    yield* this.#ended(step);
    const at = timeOf(step.span.end);
    for (const [index, turn] of turns.entries()) {
      if (turn.kind === "result") {
        yield* this.#result(turn, true);
        continue;
      }
      this.#given.add(textKey(turn));
      // An agent's span ends after its tools' spans, and may list their calls again.
      const calls = turn.calls.filter(
        (call) => this.#given.add(digest(keyOf(call))) === 1 || !isUnique(call.id),
      );
      if (calls.length === 0 && turn.calls.length > 0) continue;
      yield this.#speak({ ...turn, calls, at, agent: turn.agent ?? step.agent, continues: index > 0 }, true);
    }
  }

  *tool(run: ToolRun, step: Step): Generator<Turn> {
    const { call, hasArguments } = run;
    const candidates = this.#awaiting(call.id, call.tool).filter(({ ran }) => ran === undefined);
    const args = JSON.stringify(call.args);
    const open = candidates.find((other) => JSON.stringify(other.call.args) === args) ?? candidates[0];
    if (open !== undefined) open.ran = { run, step };
    if (open !== undefined || (isUnique(call.id) && this.#callIds.has(call.id))) return;

    yield* this.#ended(step);
    if (!hasArguments) this.#report.note("calls whose arguments were not captured, which have none");
    this.#given.add(digest(keyOf(call)));
    const speech = { kind: "speech", role: "assistant", text: "", calls: [call], agent: step.agent } as const;
    yield this.#speak({ ...speech, at: timeOf(step.span.start) }, true, {
      ran: { run, step },
      isFromSpan: true,
    });
  }

  *end(): Generator<Turn> {
    yield* this.#ended(undefined);
  }

  #speak(speech: Speech, isResponse: boolean, known?: Omit<Unanswered, "call">): Turn {
    for (const call of speech.calls) {
      // An earlier call with this ID can no longer be told from it.
      for (const open of this.#unanswered) {
        if (
          call.id !== undefined &&
          open.call.id === call.id &&
          !open.ran &&
          !speech.calls.includes(open.call)
        ) {
          this.#unanswered.delete(open);
        }
      }
      this.#unanswered.add({ call, ...known });
      this.#callIds.add(call.id);
    }
    return this.#follow(speech, isResponse);
  }

  /** The unanswered calls that may be meant: by ID where both sides have one, and else by the tool's name. */
  #awaiting(id: string | undefined, tool: string | undefined): Unanswered[] {
    return [...this.#unanswered].filter(({ call }) =>
      id !== undefined && call.id !== undefined ? call.id === id : call.tool === (tool ?? call.tool),
    );
  }

  /** The text is what the model was given, but only the tool's span says when it ended and whether it failed. */
  *#result(result: LoggedResult, isRecent: boolean): Generator<Turn> {
    const { callId, tool, text } = result;
    const [open] = isRecent || isUnique(callId) ? this.#awaiting(callId, tool) : [];
    if (open === undefined) {
      if (!this.#callIds.has(callId) && this.#given.add(digest(callId, text)) === 1) yield result;
      return;
    }
    this.#unanswered.delete(open);
    this.#given.add(digest(callId, text));
    const traced = open.ran?.run.result;
    const outcome = traced?.outcome === "failed" ? "failed" : result.outcome;
    yield { ...result, callId: open.call.id, tool: open.call.tool, outcome, at: traced?.at };
  }

  /** The results of tools that ended before `step`, beside it, and that no model call was seen to read. */
  *#ended(step: Step | undefined): Generator<Turn> {
    for (const open of this.#unanswered) {
      const { ran, call } = open;
      if (ran === undefined) continue;
      const isBefore = step === undefined || ran.step.span.end <= step.time;
      // A sub-agent does not read its caller's results, and the caller's next request will have their text.
      if (!isBefore || (step?.within !== undefined && ran.step.within !== step.within)) continue;
      this.#unanswered.delete(open);
      if (!ran.run.hasResult)
        this.#report.note("results that were not captured, which have no text", ran.step.span.place);
      yield { ...ran.run.result, callId: call.id };
    }
  }
}
