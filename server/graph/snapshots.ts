// A client names a message by its origin, and gets the ID of a version: that content, on those inputs.
import type { MessageContent, StoredSession } from "../../runtime/index.ts";
import type { CheckedCalls } from "../checks/checked-calls.ts";
import type { Event, Snapshot } from "../protocol/messages.ts";
import { quote, Refusal } from "../refusal.ts";
import { versionPrefix } from "../sessions/names.ts";
import { checkBatchSize, type Draft, falseClaim, recordBatch, sourcesOf } from "./batch.ts";
import { contentHash, contentOf, originIn, versionKey } from "./events.ts";
import { failedCallOf } from "./failures.ts";

export interface Claim {
  readonly origin: string;
  readonly key: string;
  readonly event: Event;
  readonly base: string | undefined;
  /** Absent for a reference, which says that the message is still its base. */
  readonly sources: readonly string[] | undefined;
}

/** Checks all that can be checked without the session. */
export function claimsOf(snapshots: readonly Snapshot[]): Claim[] {
  checkBatchSize(
    snapshots.length,
    snapshots.reduce((edges, { dependencies }) => edges + dependencies.length, 0),
  );
  const origins = new Set<string>();
  return snapshots.map((snapshot) => {
    const claim = claimOf(snapshot);
    if (origins.has(claim.origin))
      throw falseClaim(`the origin ${quote(claim.origin)} is in the batch twice`);
    origins.add(claim.origin);
    return claim;
  });
}

function claimOf({ event, baseId, dependencies, reuseDependencies, contentHash: hash }: Snapshot): Claim {
  const origin = event?.id;
  if (!event || !origin) throw falseClaim("each snapshot needs an event, with its origin in `id`");
  const fault = (problem: string): Refusal => falseClaim(`the snapshot of ${quote(origin)} ${problem}`);
  if (origin.startsWith(versionPrefix)) throw fault("has the ID of a version where its origin belongs");
  if (reuseDependencies && !baseId) throw fault("reuses dependencies, and names no base");
  if (reuseDependencies && dependencies.length > 0) throw fault("both reuses dependencies and lists some");
  if (hash && !reuseDependencies) throw fault("has a content hash, and is no reference");
  if (hash && hasContent(event)) throw fault("has both a content hash and content");
  const stray = dependencies.find(({ destination }) => destination !== origin);
  if (stray) throw fault(`has an edge into another message, ${quote(stray.destination)}`);
  const sources = sourcesOf(dependencies);
  if (new Set(sources).size < sources.length) throw fault("has two edges from one source");
  const key = versionKey(origin, hash ?? contentHash(event));
  return { origin, key, event, base: baseId ?? undefined, sources: reuseDependencies ? undefined : sources };
}

function hasContent({ text, agent, role, tools, derivedFrom, principal, entity, metadata }: Event): boolean {
  return (
    tools.length > 0 ||
    [text, agent, role, derivedFrom, principal, entity, metadata].some((field) => field !== null)
  );
}

/** `idPrefix` begins every ID that this session has given out. */
export async function resolveClaims(
  session: StoredSession,
  { idPrefix, checked }: { readonly idPrefix: string; readonly checked: CheckedCalls },
  claims: readonly Claim[],
): Promise<string[]> {
  const byOrigin = new Map(claims.map((claim) => [claim.origin, claim]));
  const outside = new Set(
    claims.flatMap(({ sources = [] }) => sources.filter((source) => !byOrigin.has(source))),
  );
  const [bases, unknownSources] = await Promise.all([
    Promise.all(claims.map(({ base }) => (base === undefined ? undefined : session.message(base)))),
    Promise.all([...outside].map(async (source) => ((await session.has(source)) ? [] : [source]))),
  ]);
  const unknownBases = claims.flatMap(({ base }, index) =>
    base === undefined || bases[index] ? [] : [base],
  );
  const [unknown] = [...unknownBases, ...unknownSources.flat()];
  if (unknown !== undefined) throw await refusalOf(unknown, session, idPrefix);

  for (const [index, { origin, key, sources }] of claims.entries()) {
    const base = bases[index];
    if (!base) continue;
    if (originIn(base.key) !== origin)
      throw falseClaim(`${quote(base.id)} is no version of ${quote(origin)}`);
    if (!sources && base.key !== key)
      throw falseClaim(`${quote(origin)} has changed since ${quote(base.id)}`);
  }

  const nameOf = (claim: Claim): string => (claim.sources ? claim.key : (claim.base as string));
  const inputOf = (source: string): string => {
    const claim = byOrigin.get(source);
    return claim ? nameOf(claim) : source;
  };
  const fresh = new Map<string, Draft>();
  for (const { key, event, sources } of claims)
    if (sources) fresh.set(key, { ...contentOf(event), key, inputs: sources.map(inputOf) });
  const contentAt = async (input: string): Promise<MessageContent | undefined> =>
    fresh.get(input) ?? session.message(input);
  const drafts: Draft[] = [];
  for (const draft of fresh.values()) {
    const failureOf = await failedCallOf(draft, contentAt, checked);
    drafts.push(failureOf ? { ...draft, role: "tool", failureOf } : draft);
  }
  const ids = await recordBatch(session, drafts);
  return claims.map(nameOf).map((name) => ids.get(name) ?? name);
}

/** To call a lost message a false claim would let the SDK drop its ancestry. */
async function refusalOf(id: string, session: StoredSession, idPrefix: string): Promise<Refusal> {
  if (id.startsWith(idPrefix) && (await session.messages()).length === 0) {
    const cause = "its log was erased, or this server has another --state or --database";
    return new Refusal("DATA_LOSS", `this session once held ${quote(id)}, and is now empty: ${cause}`);
  }
  return falseClaim(`${quote(id)} is neither a version in this session nor an origin in the batch`);
}
