// An adapter keeps what it must know after a restart in the `key` of each message that it records.
// Stored sessions hold these keys, so fields may be added and never changed.

export interface Note {
  readonly kind:
    | "reply"
    | "start"
    | "suspension"
    | "partial"
    | "outcome"
    | "placed"
    | "unplaced"
    | "upperBound";
  /** Names the message or, on a start, a suspension, a partial output and an outcome, the call. */
  readonly token: string;
  /** The framework's run that recorded it. */
  readonly run?: string | undefined;
  /** On a sub-agent's message, the call that it works for. On a summary that may come back unmarked, its text. */
  readonly within?: string | undefined;
  /** On a reply, the IDs of its calls. */
  readonly calls?: readonly string[] | undefined;
  /** The upper bound of an uncertain ancestry: a message that depends on all that this one may have been computed from. */
  readonly upperBound?: string | undefined;
  /** It belongs to this conversation, whose earlier record is gone. */
  readonly lost?: true | undefined;
  /** Keeps two runs of one call apart. */
  readonly attempt?: string | undefined;
}

const prefix = "sasy:";

/** What stored keys call `upperBound`, as a kind and as a field. */
const storedName = "horizon";

function respelt(note: object, from: string, to: string): object {
  const entries = Object.entries(note).map(([field, value]) => [
    field === from ? to : field,
    field === "kind" && value === from ? to : value,
  ]);
  return Object.fromEntries(entries);
}

export function keyOf(note: Note): string {
  return prefix + JSON.stringify(respelt(note, "upperBound", storedName));
}

export function noteIn(key: string | undefined): Note | undefined {
  if (!key?.startsWith(`${prefix}{`)) return undefined;
  return respelt(JSON.parse(key.slice(prefix.length)), storedName, "upperBound") as Note;
}

/** Providers repeat call IDs, so a call is named by its reply too. */
export function callToken(replyId: string, callId: string): string {
  return `${replyId}/${callId}`;
}

export function startKey(token: string): string {
  return keyOf({ kind: "start", token });
}
