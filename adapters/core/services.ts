import type { Decision } from "../../runtime/index.ts";
import type { Call, MonitorOptions } from "./options.ts";
import type { SessionPool } from "./session-pool.ts";

/** What a conversation needs of its monitor. */
export interface MonitorServices {
  readonly settings: MonitorOptions;
  readonly pool: SessionPool;
  report(decision: Decision, call: Call): Promise<void>;
  /** Throws unless the application has accepted the path by name, or only observes. */
  requireAccepted(name: string, why: string): void;
  warn(message: string): void;
  warnOnce(message: string): void;
}
