import { isDeepStrictEqual } from "node:util";
import type { BeginDecision, Decision, Question, ToolAction } from "../../runtime/index.ts";
import type { ProposedCall, ReplyEntry } from "./entry.ts";
import { checkRecords } from "./monitor-report.ts";
import { callToken, startKey } from "./note.ts";
import type { Call } from "./options.ts";
import type { Scope } from "./scope.ts";
import type { IndexedMessage, SessionIndex } from "./session-index.ts";
import { messageOf } from "./text.ts";

export interface ToolRequest extends ProposedCall {
  /** The reply that asked for the call. */
  readonly asker: ReplyEntry;
  readonly agent?: string | undefined;
  readonly run?: string | undefined;
}

type Denial = Extract<BeginDecision, { verdict: "deny" }>;

export function failedDecision(message: string, suggestion = ""): Denial {
  return { verdict: "deny", reasons: [{ kind: "error", message, suggestion }], transforms: [] };
}

const lostRecord = failedDecision(
  "The record of this conversation is gone, so the call's ancestry is unknown",
  "Start a new conversation. This one was erased or, if the monitor has no store, forgotten at a restart or past maxSessions",
);

function jsonOf(args: unknown): string {
  return JSON.stringify(args === undefined ? {} : args);
}

/** Puts one call to the policy. */
export class CallCheck {
  readonly conversation: Scope;
  readonly index: SessionIndex;
  readonly request: ToolRequest;
  readonly asker: IndexedMessage;
  readonly token: string;
  readonly #argsJson: string;
  /** The same arguments as the open question words them, since a database may have reordered their keys. */
  #askedJson: string | undefined;

  constructor(conversation: Scope, index: SessionIndex, request: ToolRequest, asker: IndexedMessage) {
    this.conversation = conversation;
    this.index = index;
    this.request = request;
    this.asker = asker;
    this.token = callToken(asker.id, request.id);
    this.#argsJson = jsonOf(request.args);
  }

  get argsChanged(): boolean {
    return jsonOf(this.request.args) !== this.#argsJson;
  }

  get call(): Call {
    const { id, tool, agent } = this.request;
    return { ...this.conversation.caller, id, tool, agent, args: JSON.parse(this.#argsJson) };
  }

  /** A string stays quoted: the session would parse it, and the handler would not. */
  get toolCall(): ToolAction {
    const { tool, args } = this.call;
    return { tool, args: typeof args === "object" && args !== null ? args : this.#argsJson };
  }

  async begin(): Promise<BeginDecision> {
    const action = await this.#action();
    if ("verdict" in action) return action;
    const startedAt = performance.now();
    const { inputs, transforms } = await this.#worstCase(action);
    return this.#beginOn(action, inputs, startedAt, transforms);
  }

  /** Opens the call's question if the policy asks, and otherwise starts nothing. */
  async beginIfAsking(): Promise<BeginDecision | undefined> {
    const action = await this.#action();
    if ("verdict" in action) return undefined;
    const startedAt = performance.now();
    const { inputs } = await this.#worstCase(action);
    return (await this.#check(action, inputs)).verdict === "ask"
      ? this.#beginOn(action, inputs, startedAt)
      : undefined;
  }

  /** Calls of one reply may share an ID, so the arguments must match too. */
  async openQuestion(): Promise<Question | undefined> {
    const { tool, args } = this.request;
    for (const question of await this.index.session.openQuestions()) {
      const { key, action } = question;
      if (key !== startKey(this.token) || !("tool" in action) || action.tool !== tool) continue;
      if (action.args === this.#argsJson) return question;
      if (!isDeepStrictEqual(JSON.parse(String(action.args)), args)) continue;
      this.#askedJson = String(action.args);
      return question;
    }
    return undefined;
  }

  async #action(): Promise<ToolAction | Denial> {
    if (this.asker.lost) return lostRecord;
    const { tool, args } = this.request;
    // The value itself and no copy, so that the session denies what JSON would lose, such as `Infinity`.
    const exact = typeof args === "object" && args !== null ? args : this.#argsJson;
    try {
      const metadata = await this.conversation.monitor.settings.facts?.(this.call);
      return { tool, args: this.#askedJson ?? exact, metadata };
    } catch (error) {
      return failedDecision(`The facts for this call could not be gathered: ${messageOf(error)}`);
    }
  }

  /**
   * Where the ancestry is in doubt: the known one or the widest one, whichever the policy treats worse,
   * and the transforms that the other would bring.
   */
  async #worstCase(action: ToolAction): Promise<{ inputs: string[]; transforms: readonly string[] }> {
    const { id, horizon } = this.asker;
    if (horizon === undefined) return { inputs: [id], transforms: [] };
    const widest = await this.#check(action, [horizon.id, id]);
    if (widest.verdict === "allow") return { inputs: [id], transforms: widest.transforms };
    const { verdict, transforms } = await this.#check(action, [id]);
    return { inputs: widest.verdict === "ask" && verdict === "deny" ? [id] : [horizon.id, id], transforms };
  }

  /** Is not logged, so that the log has one check for each call. */
  #check(action: ToolAction, inputs: string[]): Promise<Decision> {
    return this.#asCaller(() => this.index.session.preview(action, inputs));
  }

  async #beginOn(
    action: ToolAction,
    inputs: string[],
    startedAt: number,
    added: readonly string[] = [],
  ): Promise<BeginDecision> {
    const { policy, candidate } = this.conversation.monitor.pool.rollout.current;
    const begun = await this.#asCaller(() =>
      this.index.session.beginAsync(action, inputs, startKey(this.token)),
    );
    const decision =
      begun.verdict === "allow"
        ? { ...begun, transforms: [...new Set([...begun.transforms, ...added])] }
        : begun;
    const milliseconds = performance.now() - startedAt;
    checkRecords.set(decision, {
      policy: policy.hash,
      candidate: candidate?.hash,
      milliseconds,
      token: this.token,
    });
    return decision;
  }

  /** All are sent at once, so no other request's roles and no update come between them. */
  async #asCaller<Result>(step: () => Promise<Result>): Promise<Result> {
    const { caller, monitor } = this.conversation;
    const { roles = [], entity } = caller;
    monitor.pool.rollout.applyTo(this.index.session);
    const [, result] = await Promise.all([this.index.session.identify({ roles, entity }), step()]);
    return result;
  }
}
