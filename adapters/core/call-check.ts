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

function hasFailed(decision: Decision): decision is Denial {
  return decision.reasons.some(({ kind }) => kind === "error");
}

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
  #startedAt = 0;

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
    this.#startedAt = performance.now();
    const worst = await this.#worstCase(action);
    return "verdict" in worst ? worst : this.#beginOn(action, worst.inputs, worst.transforms);
  }

  /** Opens the call's question if the policy asks, gives the denial if the check fails, and starts nothing. */
  async beginIfAsking(): Promise<BeginDecision | undefined> {
    const action = await this.#action();
    if ("verdict" in action) return action;
    this.#startedAt = performance.now();
    const worst = await this.#worstCase(action);
    if ("verdict" in worst) return worst;
    const decision = await this.#check(action, worst.inputs);
    if (hasFailed(decision)) return decision;
    return decision.verdict === "ask" ? this.#beginOn(action, worst.inputs) : undefined;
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
  async #worstCase(
    action: ToolAction,
  ): Promise<{ inputs: string[]; transforms: readonly string[] } | Denial> {
    const { id, upperBound } = this.asker;
    if (upperBound === undefined) return { inputs: [id], transforms: [] };
    const widest = await this.#check(action, [upperBound.id, id]);
    if (widest.verdict === "allow") return { inputs: [id], transforms: widest.transforms };
    if (hasFailed(widest)) return widest;
    const known = await this.#check(action, [id]);
    if (hasFailed(known)) return known;
    const { verdict, transforms } = known;
    return {
      inputs: widest.verdict === "ask" && verdict === "deny" ? [id] : [upperBound.id, id],
      transforms,
    };
  }

  /** Is logged only if it fails, and is then the call's decision. So the log has one check for each call. */
  #check(action: ToolAction, inputs: string[]): Promise<Decision> {
    return this.#timed(() => this.index.session.preview(action, inputs));
  }

  #beginOn(action: ToolAction, inputs: string[], added: readonly string[] = []): Promise<BeginDecision> {
    return this.#timed(async () => {
      const begun = await this.index.session.beginAsync(action, inputs, startKey(this.token));
      return begun.verdict === "allow"
        ? { ...begun, transforms: [...new Set([...begun.transforms, ...added])] }
        : begun;
    });
  }

  async #timed<Result extends Decision>(step: () => Promise<Result>): Promise<Result> {
    const { policy, candidate } = this.conversation.monitor.pool.rollout.current;
    const decision = await this.#asCaller(step);
    const milliseconds = performance.now() - this.#startedAt;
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
