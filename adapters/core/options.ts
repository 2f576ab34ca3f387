import type { Answer, Decision, MetadataFact, SessionOptions, Store, Update } from "../../runtime/index.ts";

/** Whose conversation a request belongs to. */
export interface Caller {
  /** Names the session. Without it, a history continues the conversation that it came from. */
  readonly conversation?: string | undefined;
  /** `"local"` when the field is absent. `null` and `undefined` mean none, which denies every call. */
  readonly principal?: string | null | undefined;
  readonly roles?: readonly string[] | undefined;
  readonly entity?: string | undefined;
  readonly tenant?: string | undefined;
}

/** A tool call as callbacks see it. `args` is a copy, so changing it changes nothing. */
export interface Call extends Caller {
  readonly conversation: string;
  readonly id: string;
  readonly tool: string;
  readonly args: Record<string, unknown>;
  readonly agent: string | undefined;
}

export interface Ask extends Call {
  /** The ID of the open question in the session. */
  readonly question: string;
  readonly reasons: readonly string[];
}

export interface DecisionDetails {
  /** The hash of the policy that was in force. */
  readonly policy: string;
  /** How long the check took, with the store and any functor that it waited for. */
  readonly milliseconds: number;
  /** False under `observeOnly`. */
  readonly enforced: boolean;
}

export type DecisionListener = (
  decision: Decision,
  call: Call,
  details: DecisionDetails,
) => void | Promise<void>;

/** What the policy in force and the candidate each decided, with its hash. */
export type Difference = Readonly<Record<"current" | "candidate", Decision & { readonly policy: string }>>;

/** Whatever is left out stays as it is. */
export interface MonitorUpdate extends Update {
  readonly observeOnly?: boolean | undefined;
}

export type Transform = (
  args: Record<string, unknown>,
  call: Call,
) => Record<string, unknown> | Promise<Record<string, unknown>>;

export interface MonitorSettings {
  /** Keeps sessions beyond the process. Without it they are in memory. */
  readonly store?: Store | undefined;
  /** How many idle sessions stay open: 1,000 unless given. */
  readonly maxSessions?: number | undefined;
  /** Supplies `ActionMetadata`, perhaps more than once for a call. A throw denies. */
  readonly facts?: ((call: Call) => readonly MetadataFact[] | Promise<readonly MetadataFact[]>) | undefined;
  /** Answers an ask in place of the framework's approval flow. A throw denies. */
  readonly onAsk?:
    | ((ask: Ask, options: { readonly signal: AbortSignal }) => boolean | Answer | Promise<boolean | Answer>)
    | undefined;
  readonly onDecision?: DecisionListener | readonly DecisionListener[] | undefined;
  /** Hears once of each call that the `candidate` would decide otherwise. A warning unless given. */
  readonly onDifference?: ((difference: Difference, call: Call) => void | Promise<void>) | undefined;
  /** Hears of what could not be checked or placed. `process.emitWarning` unless given. */
  readonly onWarning?: ((message: string) => void) | undefined;
  /** Records and decides, and runs every call whatever the verdict. */
  readonly observeOnly?: boolean | undefined;
  /** What each `ApplyTransform` ID does to a call's arguments. Any other ID denies. */
  readonly transforms?: Readonly<Record<string, Transform>> | undefined;
  /** Tools and agents that cannot be checked and may be used all the same. */
  readonly unchecked?: readonly string[] | undefined;
}

export type MonitorOptions<Functors = unknown> = MonitorSettings &
  Omit<SessionOptions<Functors>, keyof Caller | "onEvent" | "onWarning">;
