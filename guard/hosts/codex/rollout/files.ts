// Codex calls a transcript a rollout. Each thread has one, in sessions/YYYY/MM/DD/, named after its ID.
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { ExpiringCache } from "../../../core/expiring.ts";
import { type JsonObject, objectOf } from "../../../core/json.ts";
import { Tail } from "../../../core/tail.ts";

/** The folder of all rollouts, or for a copy the one that it lies in. */
export function sessionsFolder(rollout: string): string {
  return /^(.*\/sessions)\/\d{4}\/\d\d\/\d\d\/[^/]+$/.exec(rollout)?.[1] ?? dirname(rollout);
}

/** The rollout of a thread, found from that of another. */
export function rolloutOf(thread: string, other: string): string | undefined {
  if (!/^[\w-]+$/.test(thread)) return undefined;
  const name = `rollout-*-${thread}.jsonl`;
  const sessions = sessionsFolder(other);
  const places = [
    [dirname(other), name],
    [sessions, `*/*/*/${name}`],
    [join(sessions, "..", "archived_sessions"), name],
  ] as const;
  for (const [cwd, pattern] of places) {
    const [found] = globSync(pattern, { cwd, absolute: true });
    if (found) return found;
  }
  return undefined;
}

const headers = new ExpiringCache<JsonObject>(Number.POSITIVE_INFINITY, 200);

/** What the first line says of the thread. Empty until that is written. */
export function headerOf(rollout: string): JsonObject {
  const known = headers.get(rollout);
  if (known) return known;
  const [first] = new Tail(rollout).read();
  if (first?.type !== "session_meta") return {};
  const { id, cwd, parent_thread_id } = objectOf(first.payload);
  headers.set(rollout, { id, cwd, parent_thread_id });
  return { id, cwd, parent_thread_id };
}
