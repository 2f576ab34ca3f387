// A request carries no event IDs, and Vertex AI rejects a mark on a part, so parts are matched by content.
import type { Event, InvocationContext, LlmRequest } from "@google/adk";
import type { Entry } from "../core/entry.ts";
import { append } from "../core/lists.ts";
import { digest, textOf } from "../core/text.ts";
import { isCompactedEvent, isLlmAgent } from "./sdk.ts";
import { isOnBranch, type Part, Transcript } from "./transcript.ts";

const relayHeading = "For context:";

function keyOf({ text, functionCall: call, functionResponse: response, ...rest }: Part): string {
  if (call !== undefined) return `call ${call.name} ${textOf(call.args)}`;
  if (response !== undefined) return `response ${response.name} ${textOf(response.response)}`;
  return text === undefined ? `data ${textOf(rest)}` : `text ${text}`;
}

/** How ADK words another agent's turn. */
function relayed(part: Part, author: string | undefined): Part {
  const { text, thought, functionCall: call, functionResponse: response } = part;
  if (text && !thought) return { text: `[${author}] said: ${text}` };
  if (call)
    return { text: `[${author}] called tool \`${call.name}\` with parameters: ${JSON.stringify(call.args)}` };
  if (!response) return part;
  return {
    text: `[${author}] tool \`${response.name}\` returned result: ${JSON.stringify(response.response)}`,
  };
}

function candidatesIn(events: readonly Event[], agent: string | undefined): Map<string, [Event, Part][]> {
  const candidates = new Map<string, [Event, Part][]>();
  for (const event of events) {
    const isSummary = isCompactedEvent(event);
    const isOwn = isSummary || event.author === agent || event.author === "user";
    const parts = isSummary
      ? [{ text: `[Previous Context Summary]:\n${event.compactedContent}` }]
      : (event.content?.parts ?? []);
    for (const part of parts) {
      append(candidates, keyOf(isOwn ? part : relayed(part, event.author)), [event, part]);
    }
  }
  return candidates;
}

function visibleEvents({ branch, isolationScope }: InvocationContext, { events }: Transcript): Event[] {
  return events.filter(
    (event) =>
      isCompactedEvent(event) ||
      (isOnBranch(event, branch) && (event.isolationScope ?? isolationScope) === isolationScope),
  );
}

function contentEntries(invocation: InvocationContext, transcript: Transcript, request: LlmRequest): Entry[] {
  const visible = visibleEvents(invocation, transcript);
  const candidates = candidatesIn(visible, invocation.agent?.name);
  const parts = request.contents.flatMap((content) => content.parts ?? []);
  // From the end, because trimming keeps the later of two equal parts.
  return parts
    .reverse()
    .flatMap((part): Entry[] => {
      const found = candidates.get(keyOf(part))?.pop();
      if (found !== undefined) return [transcript.entryOf(...found)];
      if (part.text === relayHeading) return [];
      // A callback or a tool put it there.
      const text = part.text ?? textOf(part.functionResponse ?? part.functionCall);
      const handle = text === "" ? digest(part) : undefined;
      return [{ kind: "derived", role: "agent", text, handle, sources: () => transcript.entriesOf(visible) }];
    })
    .reverse();
}

/** The events that last wrote the state that an agent's instructions may hold. */
function stateEntries(invocation: InvocationContext, transcripts: readonly Transcript[]): Entry[] {
  const { agent } = invocation;
  if (!isLlmAgent(agent)) return [];
  const templates = [agent.instruction, isLlmAgent(agent.rootAgent) ? agent.rootAgent.globalInstruction : ""];
  const placeholders = templates.flatMap((template) =>
    typeof template === "string"
      ? [...template.matchAll(/\{\s*([\w:.]+)\??\s*\}/g)].map(([, key]) => key)
      : [],
  );
  const isRead = (key: string) =>
    placeholders.includes(key) || templates.some((one) => typeof one !== "string");
  // No event shows who wrote `temp:` state.
  const readsTemporary = Object.keys(invocation.session.state).some(
    (key) => key.startsWith("temp:") && isRead(key),
  );
  return transcripts.flatMap((transcript) => {
    const writers = new Map<string, Event>();
    for (const event of transcript.events) {
      const { stateDelta = {}, artifactDelta = {} } = event.actions;
      const artifacts = Object.keys(artifactDelta).map((name) => `artifact.${name}`);
      for (const key of [...Object.keys(stateDelta), ...artifacts].filter(isRead)) writers.set(key, event);
    }
    const latest = transcript.events.at(-1)?.invocationId;
    const unseen = readsTemporary
      ? transcript.events.filter(({ invocationId }) => invocationId === latest)
      : [];
    const written = [...new Set(writers.values())].flatMap((event) => {
      const entries = transcript.entriesOf([event]);
      return entries.length > 0 ? entries : [transcript.madeByCode(event, "")];
    });
    return [...written, ...transcript.entriesOf(unseen)];
  });
}

export function instructionsOf({ config }: LlmRequest): string {
  return textOf(config?.systemInstruction);
}

/** All that a model was given. `outer` holds the invocations whose `AgentTool`s lent this one their state. */
export function historyOf(
  invocation: InvocationContext,
  { request, instructions: text }: { readonly request: LlmRequest; readonly instructions: string },
  outer: readonly InvocationContext[],
): Entry[] {
  const transcript = new Transcript(invocation.session);
  const state = stateEntries(invocation, [
    transcript,
    ...outer.map(({ session }) => new Transcript(session)),
  ]);
  const instructions: Entry[] = [
    state.length === 0
      ? { kind: "system", text, sourceIds: [] }
      : { kind: "derived", role: "system", text, handle: digest(state), sources: () => state },
  ];
  const added = instructionsOf(request).replace(text, "").trim();
  if (added !== "") {
    const sources = () => transcript.entriesOf(visibleEvents(invocation, transcript));
    instructions.push({ kind: "system", text: added, sources });
  }
  return [...instructions, ...contentEntries(invocation, transcript, request)];
}
