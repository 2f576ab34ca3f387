// Finds the recorded message for each entry of a history, and records those that are new.
import type { Message, Role } from "../../runtime/index.ts";
import {
  type DerivedEntry,
  type Entry,
  type ReplyEntry,
  type ResultEntry,
  type Sources,
  type SystemEntry,
  toolCallsOf,
  type UserEntry,
} from "./entry.ts";
import { callToken } from "./note.ts";
import type { Scope } from "./scope.ts";
import type { IndexedMessage, SessionIndex } from "./session-index.ts";
import { answerIn, digest, withoutSpaces } from "./text.ts";
import { origins, recordMarker, recordPresumedResult, recordUpperBound } from "./unattributed.ts";

const roles: Readonly<Record<Entry["kind"], Role>> = {
  system: "system",
  user: "agent",
  derived: "agent",
  reply: "assistant",
  result: "tool",
};

function callIds(entry: Entry): string[] {
  return entry.kind === "reply" ? entry.calls.map(({ id }) => id) : [];
}

/** An entry as a message that vouches for nothing: never a person's words, never a `ToolResult`. */
function contentOf(entry: Entry): Message {
  const toolCalls = entry.kind === "reply" ? toolCallsOf(entry.calls) : undefined;
  return { role: roles[entry.kind], text: entry.text, toolCalls };
}

function says({ text, wholeText }: ResultEntry, outcome: IndexedMessage): boolean {
  return outcome.text === text || outcome.text === wholeText;
}

function derivedGroup({ mayBeDerived, text }: SystemEntry | UserEntry | DerivedEntry): string | undefined {
  return mayBeDerived ? digest("derived", text) : undefined;
}

/** One pass over one history. */
export class Placement {
  readonly #conversation: Scope;
  readonly #index: SessionIndex;
  readonly #askers = new Map<string, IndexedMessage>();
  #previous: IndexedMessage | undefined;

  constructor(conversation: Scope, index: SessionIndex) {
    this.#conversation = conversation;
    this.#index = index;
  }

  async all(entries: readonly Entry[]): Promise<IndexedMessage[]> {
    const nodes: IndexedMessage[] = [];
    for (const entry of entries) nodes.push(await this.one(entry));
    return nodes;
  }

  async one(entry: Entry): Promise<IndexedMessage> {
    const node = await this.#place(entry);
    for (const id of callIds(entry)) this.#askers.set(id, node);
    if (entry.kind !== "system") this.#previous = node;
    return node;
  }

  #place(entry: Entry): IndexedMessage | Promise<IndexedMessage> {
    if (entry.kind === "result") return this.#result(entry);
    if (entry.mark !== undefined) {
      const marked = this.#marked(entry);
      return marked === undefined ? this.#unattributed(entry, []) : this.#version(entry, marked);
    }
    switch (entry.kind) {
      case "system":
        return this.#system(entry);
      case "user":
        return this.#user(entry);
      case "derived":
        return this.#derived(entry);
      case "reply":
        return this.#unmarkedReply(entry);
    }
  }

  #marked({ mark }: Entry): IndexedMessage | undefined {
    return mark?.conversation === this.#conversation.id ? this.#index.named(mark.token) : undefined;
  }

  #once(token: string, message: Message): IndexedMessage | Promise<IndexedMessage> {
    return this.#index.named(token) ?? this.#index.record({ kind: "placed", token }, message);
  }

  /** The recorded message if the entry still says the same, and otherwise a new one that depends on it. */
  async #version(entry: Entry, original: IndexedMessage): Promise<IndexedMessage> {
    const calls = callIds(entry);
    const recordedCalls = new Set(original.note?.calls);
    const isSame =
      entry.text === original.text ||
      (entry.kind === "reply" && answerIn(original.text) === withoutSpaces(entry.text));
    if (isSame && calls.every((id) => recordedCalls.has(id))) return original;
    const token = digest("version", original.id, entry.text, calls);
    const known = this.#index.named(token);
    if (known !== undefined) return known;
    // A summary is rewritten to take in what came since.
    const upperBound = original.note?.kind === "placed" ? await recordUpperBound(this.#index) : undefined;
    return this.#index.record(
      { kind: "placed", token, upperBound },
      { ...contentOf(entry), inputs: [original.id] },
    );
  }

  /** One name for prompts of every kind, so a summary stays a summary when a later run meets it as history. */
  #promptToken({ handle, text }: SystemEntry | UserEntry | DerivedEntry, scope: string | undefined): string {
    return digest("message", handle ?? [this.#previous?.id, scope], text);
  }

  async #system(entry: SystemEntry): Promise<IndexedMessage> {
    const { parent } = this.#conversation;
    const own = digest("system", entry.text);
    const token = this.#promptToken(entry, entry.run ?? parent?.start);
    const known = this.#index.named(token) ?? this.#index.named(own);
    if (known !== undefined) return known;
    const earlier = this.#derivedBefore(entry);
    if (earlier.length > 0) return this.#once(token, { ...contentOf(entry), inputs: earlier });
    const namesSources = (entry.sources ?? entry.sourceIds) !== undefined;
    const inputs = namesSources ? await this.#sourcesOf(entry, token) : (parent?.seen(this.#index) ?? []);
    return inputs.some((id) => this.#index.isComputed(id))
      ? this.#once(token, { ...contentOf(entry), ...this.#index.shorten(inputs) })
      : this.#once(own, contentOf(entry));
  }

  #user(entry: UserEntry): IndexedMessage | Promise<IndexedMessage> {
    const { parent, calledFromElsewhere } = this.#conversation;
    const token = this.#promptToken(entry, parent?.start);
    const known = this.#index.named(token);
    if (known !== undefined) return known;
    const earlier = this.#derivedBefore(entry);
    if (earlier.length > 0) return this.#once(token, { ...contentOf(entry), inputs: earlier });
    if (calledFromElsewhere) return this.#unattributed(entry, [], origins.foreign);
    if (parent === undefined) return this.#once(token, { role: "user", text: entry.text });
    return this.#once(token, { ...contentOf(entry), inputs: parent.seen(this.#index) });
  }

  #derivedBefore(entry: SystemEntry | UserEntry): string[] {
    return this.#index.recordedIn(derivedGroup(entry));
  }

  async #derived(entry: DerivedEntry): Promise<IndexedMessage> {
    const token = this.#promptToken(entry, entry.run);
    const known = this.#index.named(token);
    if (known !== undefined) return known;
    const inputs = await this.#sourcesOf(entry, token);
    const upperBound = entry.uncertain ? await recordUpperBound(this.#index) : undefined;
    return this.#index.record(
      { kind: "placed", token, upperBound, within: derivedGroup(entry) },
      { role: entry.role, text: entry.text, ...this.#index.shorten(inputs) },
    );
  }

  async #sourcesOf({ sources, sourceIds = [], run }: Sources, token: string): Promise<string[]> {
    const placed = await new Placement(this.#conversation, this.#index).all(sources?.() ?? []);
    const inputs = [...placed.map(({ id }) => id), ...this.#index.recordedIn(run)];
    for (const id of sourceIds) {
      inputs.push(this.#index.has(id) ? id : (await recordMarker(this.#index, token, origins.lost)).id);
    }
    return inputs;
  }

  /** Applications often keep only a reply's text. */
  #unmarkedReply(entry: ReplyEntry): IndexedMessage | Promise<IndexedMessage> {
    const saying = (after?: string) => this.#index.repliesSaying(entry.text, callIds(entry), after);
    const equal = saying();
    const [only, second] = equal.length > 1 ? saying(this.#previous?.id) : equal;
    if (only !== undefined && second === undefined) return only;
    return this.#unattributed(entry, [], origins.unknown, equal.length);
  }

  async #result(entry: ResultEntry): Promise<IndexedMessage> {
    const marked = this.#marked(entry);
    const orphanOf = entry.mark === undefined ? this.#index.repliesCalling(entry.callId) : [];
    const nearest = this.#askers.get(entry.callId);
    // Of an edited reply, either version may have asked.
    const askers = [marked, nearest, orphanOf.length === 1 ? orphanOf[0] : undefined].filter(
      (node) => node !== undefined,
    );
    const outcomes = this.#outcomesFor(entry, [...new Set(askers)], orphanOf);
    const [only, second] = outcomes;
    if (only !== undefined && says(entry, only) && second === undefined) return only;
    const [asker] = askers;
    if (asker === undefined || (entry.mark !== undefined && marked === undefined)) {
      return this.#unattributed(entry, asker === undefined ? [] : [asker.id]);
    }
    const partials = askers.flatMap(({ id }) => this.#index.partialsOf(callToken(id, entry.callId)));
    if (partials.length > 0 && !entry.failed) return this.#partialResult(entry, asker, partials);
    if (outcomes.length === 0 && !entry.failed) return this.#unattributed(entry, [asker.id], origins.unknown);
    const inputs = outcomes.length === 0 ? [asker.id] : outcomes.map(({ id }) => id);
    const tokenOf = (text = entry.text) => digest("result", inputs, entry.callId, text);
    const token = tokenOf();
    const known = this.#index.named(token) ?? this.#index.named(tokenOf(entry.wholeText));
    if (known !== undefined) return known;
    if (outcomes.length === 0) {
      // The framework answered the call itself, which is how some report a refused approval.
      const by = this.#conversation.caller.principal ?? undefined;
      await this.#index.refuseQuestion(callToken(asker.id, entry.callId), by);
    }
    return this.#once(token, { ...contentOf(entry), inputs });
  }

  /** What a call showed on its way. It may still be running, or have failed or said something else in the end. */
  async #partialResult(
    entry: ResultEntry,
    asker: IndexedMessage,
    partials: readonly IndexedMessage[],
  ): Promise<IndexedMessage> {
    const outcomes = this.#index.outcomesOf(callToken(asker.id, entry.callId));
    const inputs = [asker, ...partials, ...outcomes].map(({ id }) => id);
    const token = digest("partial", inputs, entry.text);
    const known = this.#index.named(token);
    if (known !== undefined) return known;
    const hasReturned = outcomes.some(({ isResult }) => isResult);
    const upperBound = hasReturned
      ? undefined
      : await recordPresumedResult(this.#index, entry.text, partials);
    return this.#index.record({ kind: "placed", token, upperBound }, { ...contentOf(entry), inputs });
  }

  /** What a result may stand for. Providers repeat call IDs, within a reply and from one to the next. */
  #outcomesFor(
    entry: ResultEntry,
    askers: readonly IndexedMessage[],
    namesakes: readonly IndexedMessage[],
  ): IndexedMessage[] {
    const outcomesOf = ({ id }: IndexedMessage) => this.#index.outcomesOf(callToken(id, entry.callId));
    const isSame = (outcome: IndexedMessage) => says(entry, outcome);
    const recorded = askers.flatMap(outcomesOf);
    if (recorded.some(isSame)) return recorded.filter(isSame);
    if (askers.length > 0 && recorded.length === 0) return [];
    // It was edited, or else its reply had no mark and was taken for a lookalike.
    const elsewhere = namesakes.flatMap(outcomesOf).filter(isSame);
    return elsewhere.length === 1 ? [...recorded, ...elsewhere] : recorded;
  }

  #originOf({ mark }: Entry): string {
    if (mark === undefined) return origins.unknown;
    return mark.conversation === this.#conversation.id ? origins.lost : origins.foreign;
  }

  async #unattributed(
    entry: Entry,
    inputs: string[],
    origin = this.#originOf(entry),
    lookalikes = 0,
  ): Promise<IndexedMessage> {
    const calls = callIds(entry);
    const token = digest("unplaced", entry.kind, entry.text, calls, entry.mark, inputs, lookalikes);
    const known = this.#index.named(token);
    if (known !== undefined) return known;
    const advice =
      origin === origins.foreign
        ? ". Its taint is lost unless the policy reads `DependsOnUnattributedInput()`"
        : "";
    this.#conversation.monitor.warnOnce(
      `a message in conversation \`${this.#conversation.id}\` is unattributed: it comes from ${origin}${advice}`,
    );
    const upperBound = origin === origins.unknown ? await recordUpperBound(this.#index) : undefined;
    const marker = await recordMarker(this.#index, token, origin);
    return this.#index.record(
      { kind: "unplaced", token, upperBound, calls },
      { ...contentOf(entry), inputs: [marker.id, ...inputs] },
    );
  }
}
