// What every format is read into.

export interface LoggedCall {
  readonly kind: "call";
  readonly id: string | undefined;
  readonly tool: string;
  /** An object, or text that is not the JSON of one. */
  readonly args: unknown;
  /** The ID of the approval that the call waited for. Only a result shows that such a call ran. */
  readonly approval?: string | undefined;
  /** The framework could not read the call, so its result is only an error message. */
  readonly invalid?: boolean;
  readonly byProvider?: boolean;
  /** An earlier request of the log holds this call, and it was checked there. */
  readonly repeated?: boolean;
}

interface Timed {
  /** In ISO 8601. */
  readonly at?: string | undefined;
}

/** A prompt or a model's reply. `agent` is for a prompt that no person wrote, such as a summary. */
export interface Speech extends Timed {
  readonly kind: "speech";
  readonly role: "system" | "user" | "assistant" | "agent";
  readonly text: string;
  readonly calls: readonly LoggedCall[];
  readonly agent?: string | undefined;
  /** The format writes one reply as several items, and this may be a later one. */
  readonly continues?: boolean;
}

export interface LoggedResult extends Timed {
  readonly kind: "result";
  readonly callId: string | undefined;
  readonly tool?: string | undefined;
  /** What the model read. */
  readonly text: string;
  /** `refused` means that the call did not run. */
  readonly outcome: "returned" | "failed" | "refused";
  readonly metadata?: unknown;
  /** The approvals that were refused beside this result. If its call's is one, the text is the reason. */
  readonly refusals?: readonly unknown[];
}

export type Turn = Speech | LoggedResult;

/** Counts something that is left out. `what` is in the plural. */
export type Skip = (what: string) => void;
