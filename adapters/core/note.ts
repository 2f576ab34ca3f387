// An adapter keeps what it must know after a restart in the `key` of each message that it records.
// Stored sessions hold these keys, so fields may be added and never changed.

export interface Note {
  readonly kind: "reply" | "start" | "suspension" | "partial" | "outcome" | "placed" | "unplaced" | "horizon";
  /** Names the message or, on a start, a suspension, a partial output and an outcome, the call. */
  readonly token: string;
  /** The framework's run that recorded it. */
  readonly run?: string | undefined;
  /** On a sub-agent's message, the call that it works for. On a summary that may come back unmarked, its text. */
  readonly within?: string | undefined;
  /** On a reply, the IDs of its calls. */
  readonly calls?: readonly string[] | undefined;
  /** A message that depends on all that this one may have been computed from. */
  readonly horizon?: string | undefined;
  /** It belongs to this conversation, whose earlier record is gone. */
  readonly lost?: true | undefined;
  /** Keeps two runs of one call apart. */
  readonly attempt?: string | undefined;
}

const prefix = "sasy:";

export function keyOf(note: Note): string {
  return prefix + JSON.stringify(note);
}

export function noteIn(key: string | undefined): Note | undefined {
  return key?.startsWith(`${prefix}{`) ? JSON.parse(key.slice(prefix.length)) : undefined;
}

/** Providers repeat call IDs, so a call is named by its reply too. */
export function callToken(replyId: string, callId: string): string {
  return `${replyId}/${callId}`;
}

export function startKey(token: string): string {
  return keyOf({ kind: "start", token });
}
