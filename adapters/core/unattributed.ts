import { randomUUID } from "node:crypto";
import type { IndexedMessage, SessionIndex } from "./session-index.ts";

export const origins = {
  foreign: "another SASY session",
  lost: "a lost record of this conversation",
  unknown: "an unrecorded message",
  provider: "a provider-run tool",
  bypassed: "a handler that the adapter did not see run",
  subAgent: "an unprotected sub-agent",
} as const;

/** The message that the prelude's `UnattributedInput` recognises. */
export function recordMarker(index: SessionIndex, token: string, origin: string): Promise<IndexedMessage> {
  return index.record(
    { kind: "placed", token: `${token}:marker`, lost: origin === origins.lost || undefined },
    { role: "agent", text: JSON.stringify({ provenance: "unattributed external input", origin }) },
  );
}

/**
 * A message that depends on the whole session so far. No edge leads from it to the message in doubt,
 * since that would lend it every approval. A check on that message must pass both with and without it.
 */
export async function recordUpperBound(index: SessionIndex): Promise<string | undefined> {
  const inputs = index.unread();
  if (inputs.length === 0) return undefined;
  return (await index.record({ kind: "upperBound", token: randomUUID() }, { role: "agent", inputs })).id;
}

/**
 * An upper bound for output of a call that has not returned. It depends on a result of that call, which taints what was
 * computed from the output and, like all of an upper bound, is no evidence for it.
 */
export async function recordPresumedResult(
  index: SessionIndex,
  text: string,
  partials: readonly IndexedMessage[],
): Promise<string> {
  const start = await index.session.message(partials[0]?.inputs[0] ?? "");
  const result = await index.record(
    { kind: "placed", token: randomUUID() },
    { role: "tool", text, resultOf: start?.startOf, inputs: partials.map(({ id }) => id) },
  );
  const inputs = index.lastUpperBound === undefined ? [result.id] : [index.lastUpperBound, result.id];
  return (await index.record({ kind: "upperBound", token: randomUUID() }, { role: "agent", inputs })).id;
}
