// Finds the conversation that a session belongs to. pi has no sub-agents of its own: extensions and shell commands
// start further pi processes, which learn of their parent from the environment.
import { objectOf, parseJson, stringOf } from "../../../core/json.ts";
import type { Standing } from "../messages.ts";
import type { Context, ExtensionApi } from "./api.ts";

const parentVariable = "SASY_PI_PARENT";
const entryType = "sasy-guard";

/** What the sessions in one process of pi share. */
export interface Household {
  readonly environment: Record<string, string | undefined>;
  /** pi's IDs of the sessions that are guarded. */
  readonly sessions: Set<string>;
  /** One of them has named itself in the environment, so any that starts meanwhile is its sub-agent. */
  hasHead?: boolean;
}

/** pi loads each copy of an extension afresh, so a module's own state would not be shared. */
export function thisProcess(): Household {
  const global = globalThis as Record<symbol, Household | undefined>;
  const key = Symbol.for("sasy-guard.pi");
  global[key] ??= { environment: process.env, sessions: new Set() };
  return global[key];
}

export interface Member {
  readonly standing: Standing;
  leave(): void;
}

/** Nothing if the session is guarded already, as when both the user and the project have installed the guard. */
export function enter(
  pi: ExtensionApi,
  { sessionManager }: Context,
  household: Household,
): Member | undefined {
  const { environment, sessions } = household;
  const id = sessionManager.getSessionId();
  if (sessions.has(id)) return undefined;
  const inherited = environment[parentVariable];
  const parent = objectOf(parseJson(inherited ?? ""));
  // A fork copies this entry, and so stays in the conversation that holds what no entry tells.
  const mark = sessionManager.getEntries().findLast(({ customType }) => customType === entryType);
  const marked = stringOf(objectOf(mark?.data).session);
  const session = stringOf(parent.session) ?? marked ?? id;
  if (marked === undefined) pi.appendEntry(entryType, { session });
  const standing: Standing =
    typeof parent.session === "string"
      ? { session, agent: id, parent: stringOf(parent.agent) ?? "" }
      : { session, agent: session === id ? undefined : id };

  const isHead = !household.hasHead;
  household.hasHead = true;
  sessions.add(id);
  if (isHead) environment[parentVariable] = JSON.stringify({ session, agent: standing.agent });
  const leave = (): void => {
    sessions.delete(id);
    if (!isHead) return;
    household.hasHead = false;
    if (inherited === undefined) delete environment[parentVariable];
    else environment[parentVariable] = inherited;
  };
  return { standing, leave };
}
