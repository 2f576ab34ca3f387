import type { BeginDecision, Decision, ToolAction } from "../../runtime/index.ts";
import type { Conversation } from "./conversation.ts";
import type { ProposedCall, ReplyEntry } from "./entry.ts";
import type { Ledger, Node } from "./ledger.ts";
import { callToken, startKey } from "./note.ts";
import type { Call } from "./options.ts";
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
  "Start a new conversation. A store keeps sessions through restarts and past maxSessions",
);

function jsonOf(args: unknown): string {
  return JSON.stringify(args === undefined ? {} : args);
}

/** Puts one call to the policy. */
export class CallCheck {
  readonly conversation: Conversation;
  readonly ledger: Ledger;
  readonly request: ToolRequest;
  readonly asker: Node;
  readonly token: string;
  readonly #argsJson: string;

  constructor(conversation: Conversation, ledger: Ledger, request: ToolRequest, asker: Node) {
    this.conversation = conversation;
    this.ledger = ledger;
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
    return "verdict" in action ? action : this.#beginOn(action, await this.#inputs(action));
  }

  /** Opens the call's question if the policy asks, and otherwise starts nothing. */
  async beginIfAsking(): Promise<BeginDecision | undefined> {
    const action = await this.#action();
    if ("verdict" in action) return undefined;
    const inputs = await this.#inputs(action);
    return (await this.#check(action, inputs)).verdict === "ask" ? this.#beginOn(action, inputs) : undefined;
  }

  async #action(): Promise<ToolAction | Denial> {
    if (this.asker.lost) return lostRecord;
    try {
      return { ...this.toolCall, metadata: await this.conversation.monitor.settings.facts?.(this.call) };
    } catch (error) {
      return failedDecision(`The facts for this call could not be gathered: ${messageOf(error)}`);
    }
  }

  /** Where the ancestry is in doubt: the known one or the widest one, whichever the policy treats worse. */
  async #inputs(action: ToolAction): Promise<string[]> {
    const { id, horizon } = this.asker;
    if (horizon === undefined) return [id];
    const widest = [horizon.id, id];
    const { verdict } = await this.#check(action, widest);
    if (verdict === "allow") return [id];
    return verdict === "ask" && (await this.#check(action, [id])).verdict === "deny" ? [id] : widest;
  }

  #check(action: ToolAction, inputs: string[]): Promise<Decision> {
    return this.#asCaller(() => this.ledger.session.check(action, inputs));
  }

  #beginOn(action: ToolAction, inputs: string[]): Promise<BeginDecision> {
    return this.#asCaller(() => this.ledger.session.begin(action, inputs, startKey(this.token)));
  }

  /** Both are sent at once, so no other request's roles come between them. */
  async #asCaller<Result>(step: () => Result | Promise<Result>): Promise<Result> {
    const { roles = [], entity } = this.conversation.caller;
    const [, result] = await Promise.all([this.ledger.session.identify({ roles, entity }), step()]);
    return result;
  }
}
