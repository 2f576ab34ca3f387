// The older way of recording, in which the client's own ID names a message. That ID is the message's key.
import { randomUUID } from "node:crypto";
import type { RecordedMessage, StoredSession } from "../../runtime/index.ts";
import type { Edge, Event, NamedEvents, WireCall } from "../protocol/messages.ts";
import { quote, Refusal } from "../refusal.ts";
import { versionPrefix } from "../sessions/names.ts";
import { checkBatchSize, type Draft, falseClaim, recordBatch, sourcesOf } from "./batch.ts";
import { contentOf, eventOf, originIn } from "./events.ts";

const plainFields = ["text", "agent", "role", "entity", "metadata"] as const;

/** The messages that a client's name stands for. Replicas that race can give it several. */
export async function idsNamed(session: StoredSession, name: string): Promise<string[]> {
  if (!name.startsWith(versionPrefix)) return session.idsOf(name);
  return (await session.has(name)) ? [name] : [];
}

export async function recordNamed(session: StoredSession, { events, edges }: NamedEvents): Promise<string[]> {
  checkBatchSize(events.length, edges.length);
  const linked = new Set(edges.flatMap(({ source, destination }) => [source, destination]));
  const names = events.map((event) => (isBlank(event) && !linked.has(event.id ?? "") ? "" : nameOf(event)));
  const mentioned = [...new Set([...names.filter(Boolean), ...linked])];
  const known = new Map(
    await Promise.all(mentioned.map(async (name) => [name, await idsNamed(session, name)] as const)),
  );

  const fresh = new Map<string, Event>();
  for (const [index, event] of events.entries()) {
    const name = names[index] as string;
    if (name === "" || known.get(name)?.length) continue;
    const first = fresh.get(name) ?? event;
    if (first !== event && !repeatsContent(event, first)) throw changeRefused(name);
    fresh.set(name, first);
  }
  const inputsNamed = (name: string): string[] => {
    const inputs = fresh.has(name) ? [name] : (known.get(name) ?? []);
    if (inputs.length > 0) return inputs;
    throw falseClaim(`an edge names ${quote(name)}, which is neither in this session nor in the batch`);
  };
  const edgesInto = new Map<string, Edge[]>();
  for (const edge of edges) {
    inputsNamed(edge.source);
    inputsNamed(edge.destination);
    const siblings = edgesInto.get(edge.destination) ?? [];
    edgesInto.set(edge.destination, siblings);
    siblings.push(edge);
  }
  const inputsInto = (name: string): string[] => sourcesOf(edgesInto.get(name) ?? []).flatMap(inputsNamed);

  const repeats: Promise<void>[] = [];
  for (const [index, event] of events.entries()) {
    const [id] = known.get(names[index] as string) ?? [];
    if (id !== undefined) repeats.push(checkSameContent(session, id, event));
  }
  for (const name of edgesInto.keys()) {
    const [id] = known.get(name) ?? [];
    if (id !== undefined) repeats.push(checkHasInputs(session, name, id, inputsInto(name)));
  }
  await Promise.all(repeats);

  const drafts = [...fresh].map(
    ([key, event]): Draft => ({ ...contentOf(event), key, inputs: inputsInto(key) }),
  );
  await recordBatch(session, drafts);
  return names;
}

function isBlank({ text, agent, role, tools, derivedFrom, metadata }: Event): boolean {
  return !text && !agent && role === null && tools.length === 0 && !derivedFrom && !metadata;
}

function nameOf({ id }: Event): string {
  if (!id) return randomUUID();
  if (id.startsWith(versionPrefix) || originIn(id) !== undefined) {
    throw falseClaim(`the ID ${quote(id)} has a form that is kept for versions`);
  }
  return id;
}

function changeRefused(name: string): Refusal {
  const advice = "give a changed message a new ID, and send a message's edges with it";
  return new Refusal(
    "FAILED_PRECONDITION",
    `${quote(name)} is recorded already, and cannot change; ${advice}`,
  );
}

/** A field that `repeat` leaves unset is no change. */
function repeatsContent(repeat: Event, recorded: Event): boolean {
  const textOf = (calls: readonly WireCall[]): string =>
    JSON.stringify(calls.map((call) => [call.name ?? "", call.arguments ?? ""]));
  const keeps = (calls: readonly WireCall[], earlier: readonly WireCall[]): boolean =>
    calls.length === 0 || textOf(calls) === textOf(earlier);
  const outcomeOf = ({ derivedFrom }: Event): WireCall[] => (derivedFrom ? [derivedFrom] : []);
  return (
    plainFields.every((field) => repeat[field] === null || repeat[field] === (recorded[field] ?? "")) &&
    keeps(repeat.tools, recorded.tools) &&
    keeps(outcomeOf(repeat), outcomeOf(recorded))
  );
}

async function checkSameContent(session: StoredSession, id: string, repeat: Event): Promise<void> {
  const recorded = eventOf((await session.message(id)) as RecordedMessage);
  if (!repeatsContent(repeat, recorded)) throw changeRefused(repeat.id ?? id);
}

async function checkHasInputs(
  session: StoredSession,
  name: string,
  id: string,
  inputs: string[],
): Promise<void> {
  const missing = new Set(inputs);
  for (let next: string | undefined = id; next !== undefined && missing.size > 0; ) {
    const message: RecordedMessage = (await session.message(next)) as RecordedMessage;
    next = message.inherit;
    for (const input of [next, ...(message.inputs ?? [])]) missing.delete(input as string);
  }
  if (missing.size > 0) throw changeRefused(name);
}
