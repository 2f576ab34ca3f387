// Shared starts have a table of their own, made when a policy first needs it.
import type { NewStart, Owner, SharedStart, StartWindows } from "../../runtime/index.ts";
import { digestOf } from "../stores/listing.ts";
import { hasTable } from "./tables.ts";
import type { Query } from "./transaction.ts";

export async function createStartsTable(query: Query): Promise<void> {
  if (await hasTable(query, "sasy_starts")) return;
  await query(`
    select pg_advisory_xact_lock(hashtext('sasy_starts'));
    create table if not exists sasy_starts (
      log bigint not null references sasy_sessions on delete cascade,
      owner text not null,
      tool text not null,
      time bigint not null,
      start text not null
    );
    create index if not exists sasy_starts_by_owner on sasy_starts (owner, tool, time);
    create index if not exists sasy_starts_by_log on sasy_starts (log)`);
}

/** Shuts out every other reader of the owner's starts until the transaction ends. It comes before a session's lock. */
export async function lockOwner(query: Query, owner: Owner): Promise<void> {
  await query("select pg_advisory_xact_lock(hashtextextended(current_schema() || $1, 0))", [digestOf(owner)]);
}

export async function readStarts(query: Query, owner: Owner, windows: StartWindows): Promise<SharedStart[]> {
  const rows = await query<{ start: string }>(
    `select start from unnest($2::text[], $3::bigint[]) as asked (tool, after)
     join sasy_starts on owner = $1 and sasy_starts.tool = asked.tool and time > asked.after order by time`,
    [digestOf(owner), [...windows.keys()].map((tool) => JSON.stringify(tool)), [...windows.values()]],
  );
  return rows.map(({ start }) => JSON.parse(start));
}

export async function addStarts(
  query: Query,
  log: string,
  owner: Owner,
  starts: readonly NewStart[],
): Promise<void> {
  for (const { start } of starts) {
    const [, tool, , time] = start;
    await query("insert into sasy_starts (log, owner, tool, time, start) values ($1, $2, $3, $4, $5)", [
      log,
      digestOf(owner),
      JSON.stringify(tool),
      time,
      JSON.stringify(start),
    ]);
  }
}
