import type { MonitorServices } from "./services.ts";
import type { SessionIndex } from "./session-index.ts";
import type { KnownCaller } from "./session-pool.ts";

/** The tool call that a sub-agent works for. */
export interface ParentCall {
  readonly token: string;
  /** The ID of the message that recorded its start. */
  readonly start: string;
  /** What the handler has read, and so may have handed to a sub-agent. */
  readonly reads: readonly string[];
  /** All that the handler may hold. */
  seen(index: SessionIndex): string[];
  /** Rejects if a read could not be recorded, even one that the handler did not wait for. */
  settled(): Promise<void>;
}

/** Whom a request works for, and the way to their session. */
export interface Scope {
  /** The conversation's name. */
  readonly id: string;
  readonly monitor: MonitorServices;
  readonly caller: KnownCaller;
  readonly parent: ParentCall | undefined;
  /** It works for a call in another monitor's session. */
  readonly calledFromElsewhere: boolean;
  use<Result>(work: (index: SessionIndex) => Promise<Result>): Promise<Result>;
}
