import type { Message, RecordedMessage, Session, StoredSession } from "../../runtime/index.ts";
import { append } from "./lists.ts";
import { keyOf, type Note, noteIn, startKey } from "./note.ts";
import { answerIn, digest, withoutSpaces } from "./text.ts";

export interface IndexedMessage {
  readonly id: string;
  readonly position: number;
  readonly text: string;
  readonly note: Note | undefined;
  readonly isResult: boolean;
  readonly inherit: IndexedMessage | undefined;
  readonly inputs: readonly string[];
  /** The prompt that began its turn, which a history of bare texts still shows. */
  readonly turn: string;
  /** The latest upper bound in its ancestry, which covers the earlier ones. */
  readonly upperBound: IndexedMessage | undefined;
  /** Part of its ancestry was in a record that is gone. */
  readonly lost: boolean;
}

/** An index of one session, built from its messages alone, so every process builds the same one. */
export class SessionIndex {
  readonly session: Session | StoredSession;
  readonly #nodes = new Map<string, IndexedMessage>();
  readonly #byToken = new Map<string, IndexedMessage>();
  readonly #outcomes = new Map<string, IndexedMessage[]>();
  readonly #partials = new Map<string, IndexedMessage[]>();
  /** For each call that has begun, how many of its starts were not suspended. */
  readonly #starts = new Map<string, number>();
  readonly #repliesByCall = new Map<string, IndexedMessage[]>();
  readonly #repliesByContent = new Map<string, IndexedMessage[]>();
  /** For each run and each call, its messages that no other of them has read. */
  readonly #frontiers = new Map<string, Set<string>>();
  readonly #unread = new Set<string>();
  #lastUpperBound: string | undefined;

  constructor(session: Session | StoredSession) {
    this.session = session;
  }

  async catchUp(): Promise<void> {
    for (const message of await this.session.messages(this.#nodes.size)) {
      if (!this.#nodes.has(message.id)) this.#add(message);
    }
  }

  async record(note: Note, message: Message): Promise<IndexedMessage> {
    const id = await this.session.record({ ...message, key: keyOf(note) });
    await this.catchUp();
    return this.#nodes.get(id) as IndexedMessage;
  }

  /** Settles the open question of a call, if there is one, as refused. */
  async refuseQuestion(call: string, by: string | undefined): Promise<void> {
    const key = startKey(call);
    for (const question of await this.session.openQuestions()) {
      if (question.key === key) await this.session.answer(question.id, { approved: false, by });
    }
  }

  has(id: string): boolean {
    return this.#nodes.has(id);
  }

  /** Anything but a person's message or the application's instructions. */
  isComputed(id: string): boolean {
    const { inherit, inputs, note } = this.#nodes.get(id) as IndexedMessage;
    return inherit !== undefined || inputs.length > 0 || note?.kind !== "placed" || note.lost === true;
  }

  named(token: string): IndexedMessage | undefined {
    return this.#byToken.get(token);
  }

  outcomesOf(call: string): readonly IndexedMessage[] {
    return this.#outcomes.get(call) ?? [];
  }

  /** The notes that a call let output be seen before it ended. */
  partialsOf(call: string): readonly IndexedMessage[] {
    return this.#partials.get(call) ?? [];
  }

  get lastUpperBound(): string | undefined {
    return this.#lastUpperBound;
  }

  hasStarted(call: string): boolean {
    return this.#starts.has(call);
  }

  /** It has begun, and every start was suspended before its handler could return. */
  isSuspended(call: string): boolean {
    return this.#starts.get(call) === 0 && !this.#outcomes.has(call);
  }

  repliesCalling(callId: string): readonly IndexedMessage[] {
    return this.#repliesByCall.get(callId) ?? [];
  }

  /** `after` narrows them to those whose last input or turn it is. */
  repliesSaying(text: string, callIds: readonly string[], after?: string): readonly IndexedMessage[] {
    const whole = this.#repliesByContent.get(digest(text, callIds, after)) ?? [];
    return [...whole, ...(this.#repliesByContent.get(digest([withoutSpaces(text)], callIds, after)) ?? [])];
  }

  /** A few messages whose ancestry holds all that a run, or the sub-agents of a call, recorded. */
  recordedIn(runOrCall: string | undefined): string[] {
    return [...(this.#frontiers.get(runOrCall ?? "") ?? [])];
  }

  /** Every message is one of these or an ancestor of one. */
  unread(): string[] {
    return [...this.#unread];
  }

  /** The same inputs, with `inherit` where they begin with an earlier reply's inputs and that reply. */
  shorten(ids: readonly string[]): { inherit?: string; inputs: string[] } {
    const inputs = [...new Set(ids)];
    const place = inputs.findLastIndex((id) => this.#nodes.get(id)?.note?.kind === "reply");
    const last = this.#nodes.get(inputs[place] ?? "");
    let remaining = place + 1;
    for (let node = last; node !== undefined; node = node.inherit) {
      remaining -= node.inputs.length + 1;
      if (![...node.inputs, node.id].every((id, offset) => inputs[remaining + offset] === id))
        return { inputs };
    }
    return last !== undefined && remaining === 0
      ? { inherit: last.id, inputs: inputs.slice(place + 1) }
      : { inputs };
  }

  #add({ id, key, role, text = "", inherit, inputs = [], resultOf }: RecordedMessage): void {
    const note = noteIn(key);
    let upperBound = this.#nodes.get(note?.upperBound ?? "");
    let lost = note?.lost === true;
    for (const input of inherit === undefined ? inputs : [inherit, ...inputs]) {
      const source = this.#nodes.get(input) as IndexedMessage;
      if ((source.upperBound?.position ?? -1) > (upperBound?.position ?? -1)) upperBound = source.upperBound;
      lost ||= source.lost;
      this.#unread.delete(input);
    }
    const position = this.#nodes.size;
    const continued = role === "assistant" || role === "tool" ? (inputs.at(-1) ?? inherit) : undefined;
    const turn = this.#nodes.get(continued ?? "")?.turn ?? id;
    const node = {
      id,
      position,
      text,
      note,
      isResult: resultOf !== undefined,
      inherit: this.#nodes.get(inherit ?? ""),
      inputs,
      turn,
      upperBound,
      lost,
    };
    this.#nodes.set(id, node);
    this.#unread.add(id);
    if (note !== undefined) this.#file(node, note);
  }

  #file(node: IndexedMessage, { kind, token, run, within, calls = [] }: Note): void {
    for (const group of [run, within]) if (group !== undefined) this.#advance(group, node);
    if (kind === "start" || kind === "suspension") {
      this.#starts.set(token, (this.#starts.get(token) ?? 0) + (kind === "start" ? 1 : -1));
    } else if (kind === "outcome") append(this.#outcomes, token, node);
    else if (kind === "partial") append(this.#partials, token, node);
    else if (kind === "upperBound") this.#lastUpperBound = node.id;
    else if (!this.#byToken.has(token)) this.#byToken.set(token, node);
    if (kind !== "reply") return;
    const answer = answerIn(node.text);
    for (const after of new Set([undefined, node.inputs.at(-1), node.turn])) {
      append(this.#repliesByContent, digest(node.text, calls, after), node);
      if (answer !== undefined) append(this.#repliesByContent, digest([answer], calls, after), node);
    }
    for (const call of new Set(calls)) append(this.#repliesByCall, call, node);
  }

  #advance(group: string, { id, inherit, inputs }: IndexedMessage): void {
    const frontier = this.#frontiers.get(group) ?? new Set();
    for (const input of [inherit?.id ?? "", ...inputs]) frontier.delete(input);
    this.#frontiers.set(group, frontier.add(id));
  }
}
