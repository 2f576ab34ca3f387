// What the hook client and the daemon agree on. The client is bundled with this file, so it imports little.
import { join, resolve } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

/** The names of what `$SASY_HOME` holds. */
export const stateFiles = {
  socket: "guard.sock",
  startLock: "starting.lock",
  daemonId: "daemon.pid",
  daemonLog: "daemon.log",
  configuration: "config.json",
  format: "format.json",
  decisions: "decisions.jsonl",
  sessions: "sessions",
  approvals: "approvals",
  spool: "spool",
} as const;

export function userHome(environment: Environment): string {
  return environment.HOME || process.getBuiltinModule("node:os").homedir();
}

export function guardHome(environment: Environment): string {
  return resolve(environment.SASY_HOME || join(userHome(environment), ".sasy"));
}

/** Where a session's events wait while no daemon can record them. */
export function spoolFolder(home: string, session: string): string {
  return join(home, stateFiles.spool, Buffer.from(session).toString("base64url"));
}

/** What the hook must know of an event when the daemon cannot take it. */
export type Triage = (event: Readonly<Record<string, unknown>>) => {
  readonly session: unknown;
  /** For an event that only reports: the exit status that tells of a failure. Any other event is blocked. */
  readonly status: number | undefined;
  /** It only ends a conversation, which is no reason to start a daemon. */
  readonly isEnd: boolean;
};

/** Each is shorter than the next, so that the guard always answers before the host gives up on it. */
export const deadlines = {
  heartbeatMilliseconds: 1_000,
  silenceMilliseconds: 10_000,
  lookupMilliseconds: 25_000,
  hookMilliseconds: 45_000,
  hostSeconds: 60,
} as const;

export interface Caller {
  readonly environment: Environment;
  /** The folder of the managed settings, if the hook was installed there. */
  readonly managed?: string | undefined;
}

/** A request is one line of JSON. The daemon sends spaces while it works, then a `Reply`, and closes. */
export type Request =
  | ({ readonly command: "hook"; readonly event: string; readonly host?: string | undefined } & Caller)
  | { readonly command: "settle"; readonly id: string; readonly approved: boolean }
  | { readonly command: "status" | "stop" };

export interface DaemonStatus {
  readonly pid: number;
  /** The conversations that it holds in memory. */
  readonly sessions: number;
  readonly heapBytes: number;
}

export interface Reply {
  /** For standard output. */
  readonly output?: string;
  /** Why the guard refuses what it was sent. */
  readonly refusal?: string;
  /** Why the daemon could not do the work. */
  readonly failure?: string;
}
