// Turns the events of an ADK session into entries.
import type { Event, LlmResponse, Session } from "@google/adk";
import { type DerivedEntry, type Entry, markIn, type ReplyEntry } from "../core/entry.ts";
import { append } from "../core/lists.ts";
import { readResult } from "../core/result.ts";
import { textOf } from "../core/text.ts";
import { getFunctionCalls, getFunctionResponses, isCompactedEvent } from "./sdk.ts";

export type Content = NonNullable<Event["content"]>;
export type Part = NonNullable<Content["parts"]>[number];

const remembered = new WeakMap<Session, Set<Event>>();

/** Some compactors take events out of the session, and what they made from them still depends on them. */
export function rememberEvents(session: Session): Event[] {
  const events = remembered.get(session) ?? new Set();
  remembered.set(session, events);
  for (const event of session.events) events.add(event);
  return [...events];
}

function textIn(content: Content | undefined): string {
  return (content?.parts ?? []).map(({ text = "", thought }) => (thought ? "" : text)).join("");
}

export function replyEntry({ content, customMetadata }: LlmResponse): ReplyEntry {
  const calls = (content?.parts ?? []).flatMap(({ functionCall: call }) =>
    call === undefined ? [] : [{ id: call.id ?? "", tool: call.name ?? "", args: call.args }],
  );
  return { kind: "reply", text: textIn(content), calls, mark: markIn(customMetadata?.sasy) };
}

/** ADK wraps a value that is not an object, and an error's message. */
function unwrapped(response: Record<string, unknown>): unknown {
  const [key, another] = Object.keys(response);
  const isWrapper = another === undefined && (key === "result" || key === "results" || key === "error");
  return isWrapper ? response[key] : response;
}

/** Whether an agent on `branch` is shown the event. */
export function isOnBranch(event: Event, branch: string | undefined): boolean {
  return !branch || !event.branch || `${branch}.`.startsWith(`${event.branch}.`);
}

export class Transcript {
  readonly events: readonly Event[];
  /** Each invocation's first event, which holds the message that it was started with. */
  readonly #openings = new Map<string, Event>();
  /** For each response, the event that made its call. */
  readonly #askers = new Map<object, Event | undefined>();

  constructor(session: Session) {
    this.events = rememberEvents(session);
    const callers = new Map<string | undefined, Event[]>();
    for (const event of this.events) {
      if (!this.#openings.has(event.invocationId)) this.#openings.set(event.invocationId, event);
      for (const { id } of getFunctionCalls(event)) append(callers, id, event);
      for (const response of getFunctionResponses(event)) {
        const asker = callers.get(response.id)?.findLast((caller) => isOnBranch(caller, event.branch));
        this.#askers.set(response, asker);
      }
    }
  }

  /** The entry that a part of an event belongs to. */
  entryOf(event: Event, part: Part | undefined): Entry {
    if (isCompactedEvent(event)) {
      const summarised = () => this.#before(event).filter(({ timestamp }) => !(timestamp > event.endTime));
      const sources = () => this.entriesOf(summarised());
      return { kind: "derived", role: "agent", text: event.compactedContent, handle: event.id, sources };
    }
    if (part?.functionResponse !== undefined) {
      const { id = "", response = {} } = part.functionResponse;
      const asker = this.#askers.get(part.functionResponse);
      const value = unwrapped(response);
      const { text } = readResult(value);
      if (asker === undefined && event.nodeInfo !== undefined) return this.madeByCode(event, text);
      const mark = markIn(asker?.customMetadata?.sasy);
      return {
        kind: "result",
        callId: id,
        text,
        wholeText: textOf(value),
        failed: "error" in response,
        mark,
      };
    }
    const reply = replyEntry(event);
    if (reply.mark !== undefined) return reply;
    if (event.author === "user" && this.#openings.get(event.invocationId) === event) {
      return { kind: "user", text: reply.text, handle: event.id };
    }
    // A workflow passes a node its input as a further user event.
    const isCode = event.author === "user" || event.nodeInfo !== undefined || part === undefined;
    return isCode ? this.madeByCode(event, reply.text) : reply;
  }

  /** Leaves out the requests for a confirmation or a credential and their answers, which no model is shown. */
  entriesOf(events: readonly Event[]): Entry[] {
    return events.flatMap((event) => {
      if (isCompactedEvent(event)) return [this.entryOf(event, undefined)];
      const shown = event.content?.role === undefined ? [] : (event.content.parts ?? []);
      const parts = shown.filter(
        (part) => !(part.functionCall ?? part.functionResponse)?.name?.startsWith("adk_"),
      );
      const first = parts.find(({ functionResponse }) => functionResponse === undefined);
      return parts
        .filter((part) => part === first || part.functionResponse !== undefined)
        .map((part) => this.entryOf(event, part));
    });
  }

  /** Code may have read anything that came before it. */
  madeByCode(event: Event, text: string): DerivedEntry {
    const sources = () => this.entriesOf(this.#before(event));
    return { kind: "derived", role: "agent", text, handle: event.id, sources, run: event.invocationId };
  }

  #before(event: Event): Event[] {
    return this.events.slice(0, this.events.indexOf(event));
  }
}
