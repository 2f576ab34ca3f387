import { randomUUID } from "node:crypto";
import type { Decision } from "../../runtime/index.ts";
import { Admission, type Gate } from "./admission.ts";
import { CallCheck, failedDecision, type ToolRequest } from "./call-check.ts";
import { type Entry, type Mark, type ProposedCall, type ReplyEntry, toolCallsOf } from "./entry.ts";
import type { Ask } from "./options.ts";
import { Placement } from "./placement.ts";
import type { ParentCall, Scope } from "./scope.ts";
import type { MonitorServices } from "./services.ts";
import type { IndexedMessage, SessionIndex } from "./session-index.ts";
import type { KnownCaller } from "./session-pool.ts";
import { messageOf, textOf } from "./text.ts";
import { denied, type Handler, type Outcome, recordOutcome, runAdmitted, turnAway } from "./tool-run.ts";
import { origins, recordMarker } from "./unattributed.ts";

/** What a tool that the provider ran gave the model. */
export interface ProviderResult {
  readonly tool: string;
  readonly value: unknown;
}

export interface Reply {
  readonly text: string;
  readonly calls: readonly ProposedCall[];
  readonly agent?: string | undefined;
  readonly run?: string | undefined;
  readonly providerResults?: readonly ProviderResult[] | undefined;
}

export type RecordedReply = ReplyEntry & { readonly mark: Mark };

/** A call that has been checked. If it may run, the handler is called before this returns. */
export type DecidedCall = <Value>(handler: Handler<Value>) => Promise<Outcome<Value>>;

/** One request's view of a conversation: all that an adapter needs of the core. */
export class Conversation implements Scope {
  readonly monitor: MonitorServices;
  readonly caller: KnownCaller;
  readonly parent: ParentCall | undefined;
  readonly calledFromElsewhere: boolean;
  readonly #failedPreviews = new Map<string, Decision>();

  constructor(
    monitor: MonitorServices,
    caller: KnownCaller,
    parent?: ParentCall,
    calledFromElsewhere = false,
  ) {
    this.monitor = monitor;
    this.caller = caller;
    this.parent = parent;
    this.calledFromElsewhere = calledFromElsewhere;
  }

  get id(): string {
    return this.caller.conversation;
  }

  /**
   * Whether a framework that approves calls by their ID can pause this one.
   * A sub-agent's request for approval would mostly reach only the handler that started it.
   */
  canPause({ id, asker }: ToolRequest, reachesUser = this.parent === undefined): boolean {
    const { onAsk, observeOnly } = this.monitor.settings;
    const isOnlyCall = asker.calls.filter((call) => call.id === id).length === 1;
    return onAsk === undefined && !observeOnly && reachesUser && isOnlyCall;
  }

  use<Result>(work: (index: SessionIndex) => Promise<Result>): Promise<Result> {
    return this.monitor.pool.use(this.caller, work);
  }

  /** Throws if the session cannot be opened for this caller, before a model is paid for. */
  open(): Promise<void> {
    return this.#useForModel(async () => undefined);
  }

  /** Gives each entry's mark, and a few IDs that have all the entries in their ancestry. */
  place(entries: readonly Entry[]): Promise<{ marks: Mark[]; cover: string[] }> {
    return this.#useForModel(async (index) => {
      const nodes = await this.#placeAll(index, entries);
      const { inherit, inputs } = index.shorten(nodes.map(({ id }) => id));
      return {
        marks: nodes.map((node) => this.#markOf(node)),
        cover: inherit === undefined ? inputs : [inherit, ...inputs],
      };
    });
  }

  /** Records text that code made from other messages. */
  async derive(text: string, sources: readonly Entry[]): Promise<Mark> {
    const { marks } = await this.place([
      { kind: "derived", role: "agent", text, handle: randomUUID(), sources: () => sources },
    ]);
    return marks[0] as Mark;
  }

  /** Places what a model is about to be given, so a call that fails loses nothing. Gives the way to record its reply. */
  async prepare(history: readonly Entry[]): Promise<(reply: Reply) => Promise<RecordedReply>> {
    const placed = await this.#useForModel(async (index) => ({
      index,
      nodes: await this.#placeAll(index, history),
    }));
    return (reply) =>
      this.#useForModel(async (index) => {
        // The session may have been closed while the model was at work.
        const given = index === placed.index ? placed.nodes : await this.#placeAll(index, history);
        return this.#recordReply(index, given, reply);
      });
  }

  /** Checks the call, runs the handler if it may run, and records the outcome. */
  async runTool<Value>(request: ToolRequest, handler: Handler<Value> & Gate): Promise<Outcome<Value>> {
    try {
      return await this.#withCheck(request, async (check) => (await this.#admit(check, handler))(handler));
    } catch (error) {
      if (handler.suspends?.(error)) throw error;
      return this.#fail(request, error);
    }
  }

  /** The first half of `runTool`, for a framework that must call the handler without waiting. */
  async decide(request: ToolRequest, gate: Gate): Promise<DecidedCall> {
    try {
      return await this.#withCheck(request, (check) => this.#admit(check, gate));
    } catch (error) {
      const outcome = await this.#fail(request, error);
      return async () => outcome;
    }
  }

  /** Denies a call that could not be checked. */
  async #fail({ id, tool, agent, args }: ToolRequest, error: unknown): Promise<Outcome<never>> {
    const decision = failedDecision(`The call could not be checked: ${messageOf(error)}`);
    await this.monitor.report(decision, { ...this.caller, id, tool, agent, args: { ...(args as object) } });
    return denied(this.monitor, tool, decision);
  }

  /** Opens the call's question, if the policy asks. A failure shows when the call is run. */
  previewAsk(request: ToolRequest): Promise<Ask | undefined> {
    return this.#withCheck(request, async (check) => {
      const previewed = await new Admission(check).preview();
      if (previewed === undefined || "question" in previewed) return previewed;
      this.#failedPreviews.set(check.token, previewed);
      return undefined;
    }).catch(() => undefined);
  }

  /**
   * An approval can only be for a call that a recorded reply made and that has not begun.
   * Gives what to tell the model of any other.
   */
  async whyNotPending(request: ToolRequest): Promise<string | undefined> {
    const why = await this.#withCheck(request, async ({ asker, index, token }) => {
      if (index.hasStarted(token)) return "had already been run, and was not run again";
      const wasMade = asker.note?.kind === "reply" && asker.note.calls?.includes(request.id) === true;
      return wasMade ? undefined : "did not run, since it was not waiting for approval";
    }).catch((error: unknown) => this.#throwPlainly(error));
    if (why === undefined) return undefined;
    this.monitor.warn(`the approved call \`${request.id}\` to \`${request.tool}\` ${why}`);
    return `The call to ${request.tool} ${why}.`;
  }

  /** Records what the model is told of a call whose handler is never reached. */
  dismiss(request: ToolRequest, text: string): Promise<Mark> {
    return this.#withCheck(request, async (check) => {
      await check.index.refuseQuestion(check.token, this.caller.principal ?? undefined);
      await recordOutcome(check, check.index, { text });
      return this.#markOf(check.asker);
    }).catch((error: unknown) => this.#throwPlainly(error));
  }

  async #admit(check: CallCheck, gate: Gate): Promise<DecidedCall> {
    const admission = new Admission(check);
    const failure = this.#failedPreviews.get(check.token);
    this.#failedPreviews.delete(check.token);
    const admitted = await (failure === undefined ? admission.admit(gate) : admission.deny(failure));
    const mark = this.#markOf(check.asker);
    if (admitted.status === "admitted") {
      return async (handler) => ({ ...(await runAdmitted(check, admitted, handler)), mark });
    }
    const outcome = await turnAway(check, admitted);
    return async () => ({ ...outcome, mark });
  }

  /** A failure goes to the application, except a sub-agent's: that becomes its tool's error. */
  #useForModel<Result>(work: (index: SessionIndex) => Promise<Result>): Promise<Result> {
    const result = this.use(work);
    const isInCall = this.parent !== undefined || this.calledFromElsewhere;
    return isInCall ? result.catch((error: unknown) => this.#throwPlainly(error)) : result;
  }

  /** For an error that a model may read. */
  #throwPlainly(error: unknown): never {
    this.monitor.warn(`the record of conversation \`${this.id}\` failed: ${messageOf(error)}`);
    throw new Error("The record of this conversation is not available");
  }

  async #recordReply(
    index: SessionIndex,
    given: readonly IndexedMessage[],
    reply: Reply,
  ): Promise<RecordedReply> {
    const { text, calls, agent, run, providerResults = [] } = reply;
    const mark = { conversation: this.id, token: randomUUID() };
    // A sub-agent's request may be built from its call, with no message to show for it.
    const handedOver = this.parent === undefined ? [] : [this.parent.start, ...this.parent.reads];
    const inputs = [...handedOver, ...given.map(({ id }) => id)];
    for (const [place, { tool, value }] of providerResults.entries()) {
      this.monitor.warnOnce(`the provider ran \`${tool}\` unchecked; what it gives is unattributed`);
      const token = `${mark.token}:${place}`;
      const marker = await recordMarker(index, token, origins.provider);
      const result = { role: "tool", text: textOf(value), metadata: { tool }, inputs: [marker.id] } as const;
      inputs.push((await index.record({ kind: "placed", token }, result)).id);
    }
    await index.record(
      { kind: "reply", token: mark.token, run, within: this.parent?.token, calls: calls.map(({ id }) => id) },
      { role: "assistant", text, agent, toolCalls: toolCallsOf(calls), ...index.shorten(inputs) },
    );
    return { kind: "reply", text, calls, mark };
  }

  #withCheck<Result>(request: ToolRequest, work: (check: CallCheck) => Promise<Result>): Promise<Result> {
    return this.use(async (index) => {
      const asker = await new Placement(this, index).one(request.asker);
      return work(new CallCheck(this, index, request, asker));
    });
  }

  async #placeAll(index: SessionIndex, entries: readonly Entry[]): Promise<IndexedMessage[]> {
    await this.parent?.settled();
    return new Placement(this, index).all(entries);
  }

  #markOf(node: IndexedMessage): Mark {
    return { conversation: this.id, token: node.note?.token ?? node.id };
  }
}
